package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.RowOrder;
import dev.perceptron.internal.vector.Panels;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Table;
import java.lang.ref.SoftReference;

/**
 * Weights that no longer change, with their copies in the layouts that tiles read. A copy is made on first use and then
 * shared by all threads and calls, because making it takes as long as scoring dozens of rows. With few planes, padding
 * makes a copy many times larger than the weights, so it is held softly, and the JVM frees it before it runs out of
 * memory.
 */
public final class FixedWeights {
    public final Weights weights;
    private SoftReference<Table> cachedFloats = new SoftReference<>(null);
    private SoftReference<double[]> cachedDoubles = new SoftReference<>(null);

    public FixedWeights(Weights weights) {
        this.weights = weights;
    }

    synchronized Table floats() {
        Table floats = cachedFloats.get();
        if (floats == null) {
            floats = newTable(RowOrder.identity(weights.width), 1);
            cachedFloats = new SoftReference<>(floats);
        }
        return floats;
    }

    /** Returns the weights as {@link Panels#ofDoubles} lays them out. */
    synchronized double[] doubles() {
        double[] doubles = cachedDoubles.get();
        if (doubles == null) {
            Panels layout = Panels.ofDoubles(weights.planes, weights.width);
            doubles = new double[Capacity.of(layout.length())];
            cachedDoubles = new SoftReference<>(doubles);
            for (int column = 0; column < weights.width; column++) {
                for (int plane = 0; plane < weights.planes; plane++) {
                    doubles[layout.start(plane) + column * layout.stride()] =
                            weights.values[column * weights.planes + plane];
                }
            }
        }
        return doubles;
    }

    /** Returns a new copy, multiplied by {@code scale}, in which each column moves to its place in {@code slots}. */
    Table newTable(int[] slots, float scale) {
        int planes = weights.planes;
        Panels layout = Panels.ofFloats(planes, weights.width);
        float[] values = new float[Capacity.of(layout.length())], bias = new float[planes + Routines.PADDING];
        for (int first = 0; first < planes; first += layout.stride()) {
            int count = Math.min(layout.stride(), planes - first);
            for (int column = 0; column < weights.width; column++) {
                int from = column * planes + first, to = layout.start(first) + slots[column] * layout.stride();
                for (int i = 0; i < count; i++) {
                    values[to + i] = weights.values[from + i] * scale;
                }
            }
        }
        for (int plane = 0; plane < planes; plane++) {
            bias[plane] = (float) weights.bias[plane] * scale;
        }
        return new Table(layout, values, bias);
    }
}
