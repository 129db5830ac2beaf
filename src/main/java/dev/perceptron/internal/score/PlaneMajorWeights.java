package dev.perceptron.internal.score;

import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.CacheLines;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;

/** A copy of {@link Weights} with each plane's side by side, in the rows' slot order: a score is a dot, an update an axpy. */
final class PlaneMajorWeights {
    final int planes;
    final int stride;
    final int[] slots;

    /** The planes, the inverse divisors, and the largest size of each slot's first weights; each starts a cache line. */
    final float[] values;

    final double[] bias;
    final Trainable source;
    private final double[] sums;
    private final int first;

    PlaneMajorWeights(Trainable source, RowSource rows, double work) {
        this.source = source;
        Weights weights = source.weights();
        planes = weights.planes;
        if (rows instanceof ByteRows packed) {
            slots = packed.slots();
            stride = packed.peaks(1).length;
        } else {
            slots = new int[weights.width];
            Arrays.setAll(slots, column -> column);
            stride = CacheLines.whole(weights.width);
        }
        values = new float[Capacity.of(Alignment.length((planes + 2L) * stride, work))];
        first = Alignment.start(values.length);
        bias = weights.bias.clone();
        sums = new double[source.sums().areKept() ? planes * stride : 0];
        float[] inverses = source.scale().inverses();
        for (int column = 0; column < slots.length; column++) {
            int slot = slots[column];
            int largest = 0;
            for (int plane = 0, i = column * planes; plane < planes; plane++, i++) {
                values[start(plane) + slot] = weights.values[i];
                largest = Math.max(largest, Magnitude.of(weights.values[i]));
                if (sums.length > 0) {
                    sums[plane * stride + slot] = source.sums().values[i];
                }
            }
            values[inverses() + slot] = inverses == null ? 1 : inverses[column];
            values[largest() + slot] = Magnitude.toFloat(largest);
        }
    }

    int start(int plane) {
        return first + plane * stride;
    }

    /** Zeros pad the inverses, so an update may run on past the end of its row. */
    int inverses() {
        return start(planes);
    }

    int largest() {
        return start(planes + 1);
    }

    /** Returns the defined score of a row that is laid out by slot, of which those from {@code length} on are 0. */
    double definedScore(float[] x, int offset, int length, int plane) {
        int at = start(plane);
        double sum = 0;
        for (int slot : slots) {
            sum += slot < length ? (double) x[offset + slot] * values[at + slot] : 0;
        }
        return sum + bias[plane];
    }

    void addToSums(Routines routines, float[] x, int offset, int length, int plane, double amount) {
        routines.dense().addScaled(amount, x, offset, values, inverses(), sums, plane * stride, length);
        source.sums().bias[plane] += amount * source.scale().bias();
    }

    void flush() {
        System.arraycopy(bias, 0, source.weights().bias, 0, planes);
        for (int column = 0; column < slots.length; column++) {
            for (int plane = 0, i = column * planes; plane < planes; plane++, i++) {
                source.weights().values[i] = values[start(plane) + slots[column]];
                if (sums.length > 0) {
                    source.sums().values[i] = sums[plane * stride + slots[column]];
                }
            }
        }
    }
}
