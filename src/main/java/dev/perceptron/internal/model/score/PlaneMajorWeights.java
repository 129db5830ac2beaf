package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.BlockLoader;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.rows.RowOrder;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Block;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A copy of {@link Weights} with each plane's side by side, in the rows' slot order: a score is a dot, and an update an axpy. */
final class PlaneMajorWeights {
    final int planes;
    final int stride;

    /** The planes, the inverse divisors, and each slot's largest absolute weight when it was loaded; each starts a cache line. */
    final float[] values;

    final double[] bias;

    /** The largest absolute bias when it was loaded. */
    double largestBias;

    /** Infinite unless the rows' peaks are known. */
    final RoundingBound bound;

    final boolean knowsPeaks;

    private final Weights source;
    final Routines routines;
    private final int[] slots;
    private final int first;
    private final double biasStep;

    /** Prepares for {@code rows}, whose values are within {@code peaks} if those are given. */
    PlaneMajorWeights(Weights source, UpdateScale scale, RowSource rows, float @Nullable [] peaks, Routines routines) {
        this.source = source;
        this.routines = routines;
        planes = source.planes;
        stride = BlockLoader.strideOf(rows);
        slots = rows instanceof DenseRows dense ? dense.slots : RowOrder.identity(source.width);
        values =
                new float[Capacity.of(Alignment.length((planes + 2L) * stride, (double) rows.count() * source.size()))];
        first = Alignment.start(values.length);
        bias = new double[planes];
        biasStep = scale.bias();
        double growth = biasStep;
        for (int column = 0; column < slots.length; column++) {
            values[inverses() + slots[column]] = scale.inverse(column);
            double peak = peaks == null ? 0 : (double) peaks[slots[column]] * scale.inverse(column);
            growth += peak * peak;
        }
        knowsPeaks = peaks != null;
        bound = new RoundingBound(
                planes,
                stride,
                growth,
                plane -> peaks == null
                        ? Double.POSITIVE_INFINITY
                        : routines.dense(Routine.ABS_DOT, stride).absDot(values, start(plane), peaks, 0, stride)
                                + Math.abs(bias[plane]));
        load();
    }

    int start(int plane) {
        return first + plane * stride;
    }

    /** Zeros pad the inverses, so an update may run on past the end of its row. */
    private int inverses() {
        return start(planes);
    }

    int largest() {
        return start(planes + 1);
    }

    void load() {
        System.arraycopy(source.bias, 0, bias, 0, planes);
        largestBias = Arrays.stream(bias).map(Math::abs).max().orElse(0);
        for (int column = 0; column < slots.length; column++) {
            int largest = 0;
            for (int plane = 0; plane < planes; plane++) {
                float weight = source.values[column * planes + plane];
                values[start(plane) + slots[column]] = weight;
                largest = Math.max(largest, Magnitude.of(weight));
            }
            values[largest() + slots[column]] = Magnitude.toFloat(largest);
        }
        bound.measureAll();
    }

    void store() {
        System.arraycopy(bias, 0, source.bias, 0, planes);
        for (int column = 0; column < slots.length; column++) {
            for (int plane = 0; plane < planes; plane++) {
                source.values[column * planes + plane] = values[start(plane) + slots[column]];
            }
        }
    }

    /** Returns the defined score of row {@code r} of a block. */
    double definedScore(Block block, int r, int plane) {
        float[] x = block.values;
        int at = start(plane);
        double sum = 0;
        for (int slot : slots) {
            sum += slot < block.lengths[r] ? (double) x[block.offsets[r] + slot] * values[at + slot] : 0;
        }
        return sum + bias[plane];
    }

    /** Moves a plane by {@code amount} times row {@code r} of a block. */
    void add(Block block, int r, int plane, float amount) {
        routines.dense(Routine.ADD_SCALED, stride)
                .addScaled(
                        amount,
                        block.values,
                        block.offsets[r],
                        values,
                        inverses(),
                        values,
                        start(plane),
                        Routines.whole(block.lengths[r]));
        moved(plane, amount);
    }

    /** Moves the bias, and widens the bound, after a plane's weights have moved. */
    void moved(int plane, float amount) {
        bias[plane] += amount * biasStep;
        bound.moved(plane, amount);
    }
}
