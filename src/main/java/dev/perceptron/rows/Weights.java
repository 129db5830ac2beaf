package dev.perceptron.rows;

import dev.perceptron.simd.Routines;

/**
 * The state of a linear learner in plain column order, whatever the layout: element {@code column * planes + plane}.
 *
 * <p>The <em>late</em> sums hold each change times the visits made before it. The sum of the weights over {@code t}
 * visits is then {@code t w - late}, so a running mean costs nothing on rows that change nothing.
 */
public final class Weights {
    /** The number of weight rows. */
    public final int planes;

    /** The number of columns. */
    public final int width;

    /** The weights, with {@link Routines#PADDING} spare elements. */
    public final float[] values;

    /** The bias of each plane. */
    public final double[] bias;

    /** The late sums of the weights; empty if no mean is kept. */
    public final double[] late;

    /** The late sums of the biases. */
    public final double[] lateBias;

    /** Starts at zero. */
    public Weights(int planes, int width, boolean keepsLate) {
        this.planes = planes;
        this.width = width;
        values = new float[Capacity.of((long) planes * width + Routines.PADDING)];
        bias = new double[planes];
        late = new double[keepsLate ? size() : 0];
        lateBias = new double[planes];
    }

    /** Returns the number of weights. */
    public int size() {
        return planes * width;
    }

    /** Returns whether late sums are kept. */
    public boolean keepsLate() {
        return late.length > 0;
    }

    /** Returns whether no weight or bias has overflowed. */
    public boolean areFinite() {
        boolean finite = true;
        for (float value : values) {
            finite &= Float.isFinite(value);
        }
        for (double value : bias) {
            finite &= Double.isFinite(value);
        }
        return finite;
    }

    /** Turns a plane around. Subtracting from 0 leaves no -0 behind. */
    public void negate(int plane) {
        for (int i = plane; i < size(); i += planes) {
            values[i] = 0 - values[i];
            if (keepsLate()) {
                late[i] = 0 - late[i];
            }
        }
        bias[plane] = 0 - bias[plane];
        lateBias[plane] = 0 - lateBias[plane];
    }

    /** Returns a copy of planes {@code from} up to {@code to}. */
    public Weights copy(int from, int to) {
        Weights copy = new Weights(to - from, width, keepsLate());
        copy.set(0, this, from, to - from);
        return copy;
    }

    /** Returns a copy. */
    public Weights copy() {
        return copy(0, planes);
    }

    /** Overwrites {@code count} planes, from {@code plane} on, with those of {@code source} from {@code from} on. */
    public void set(int plane, Weights source, int from, int count) {
        System.arraycopy(source.bias, from, bias, plane, count);
        System.arraycopy(source.lateBias, from, lateBias, plane, count);
        boolean whole = count == planes && count == source.planes;
        int run = whole ? size() : count;
        for (int column = 0; column < (whole ? 1 : width); column++) {
            System.arraycopy(source.values, column * source.planes + from, values, column * planes + plane, run);
            if (keepsLate()) {
                System.arraycopy(source.late, column * source.planes + from, late, column * planes + plane, run);
            }
        }
    }
}
