package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.vector.Routines;
import java.io.Serializable;
import java.util.Arrays;

/**
 * The weights and biases of a set of planes. Whatever the rows' layout, a weight is
 * {@code values[column * planes + plane]}.
 */
public final class Weights implements Serializable {
    private static final long serialVersionUID = 1;
    public final int planes;
    public final int width;

    /** Ends with {@link Routines#TILE} spare elements, since vector loads go past the last plane. */
    public final float[] values;

    public final double[] bias;

    /** Starts at zero. */
    public Weights(int planes, int width) {
        this.planes = planes;
        this.width = width;
        values = new float[Capacity.of((long) planes * width + Routines.TILE)];
        bias = new double[planes];
    }

    public int size() {
        return planes * width;
    }

    public Weights copy() {
        Weights copy = new Weights(planes, width);
        copy.set(this);
        return copy;
    }

    public void set(Weights source) {
        System.arraycopy(source.values, 0, values, 0, size());
        System.arraycopy(source.bias, 0, bias, 0, planes);
    }

    /** Throws {@link #overflow} if a weight or a bias is not finite. */
    public void requireFinite() {
        if (!Float.isFinite(Magnitude.largest(values, 0, size()))
                || !Arrays.stream(bias).allMatch(Double::isFinite)) {
            throw overflow();
        }
    }

    /** Returns the exception for a weight or a coefficient that a float cannot hold. */
    public static IllegalArgumentException overflow() {
        return new IllegalArgumentException(
                "the weights overflowed; use `scale auto`, or smaller values or row weights");
    }
}
