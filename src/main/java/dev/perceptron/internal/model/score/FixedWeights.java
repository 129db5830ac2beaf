package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.RowOrder;
import dev.perceptron.internal.vector.Panels;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Table;
import java.lang.ref.SoftReference;

/**
 * Weights that no longer change, packed into the {@link Panels} that tiles read. Packing takes as long as scoring
 * twenty rows, so it is done on first use, and all threads and calls share the result. That is held softly, so the JVM
 * frees it before it runs out of memory.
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
            floats = packFloats(RowOrder.identity(weights.width));
            cachedFloats = new SoftReference<>(floats);
        }
        return floats;
    }

    synchronized double[] doubles() {
        double[] doubles = cachedDoubles.get();
        if (doubles == null) {
            doubles = packDoubles();
            cachedDoubles = new SoftReference<>(doubles);
        }
        return doubles;
    }

    /**
     * Returns a new table, with each column at its place in {@code slots}. A single plane is padded to whole vectors.
     */
    Table packFloats(int[] slots) {
        int planes = weights.planes;
        Panels layout =
                planes == 1 ? new Panels(1, Routines.whole(weights.width), 1) : Panels.ofFloats(planes, weights.width);
        float[] values = new float[Capacity.of(layout.length())], bias = new float[planes + Routines.PADDING];
        for (int first = 0; first < planes; first += layout.stride()) {
            int count = Math.min(layout.stride(), planes - first), start = layout.start(first);
            for (int column = 0; column < weights.width; column++) {
                System.arraycopy(
                        weights.values,
                        column * planes + first,
                        values,
                        start + slots[column] * layout.stride(),
                        count);
            }
        }
        for (int plane = 0; plane < planes; plane++) {
            bias[plane] = (float) weights.bias[plane];
        }
        return new Table(layout, values, bias);
    }

    /**
     * Returns the weights as {@link Panels#ofDoubles} lays them out. The last panel is filled up with the weights that
     * follow, whose sums are ignored, because a loop of constant length is faster.
     */
    private double[] packDoubles() {
        double[] table = new double
                [Capacity.of(Panels.ofDoubles(weights.planes, weights.width).length())];
        for (int first = 0, to = 0; first < weights.planes; first += Panels.DOUBLE_LINE) {
            for (int from = first; from < weights.size(); from += weights.planes, to += Panels.DOUBLE_LINE) {
                for (int i = 0; i < Panels.DOUBLE_LINE; i++) {
                    table[to + i] = weights.values[from + i];
                }
            }
        }
        return table;
    }
}
