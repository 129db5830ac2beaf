package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.BlockLoader;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;

/**
 * The base class of planes that learn from dense rows. They work on a copy of {@link Weights} in the rows' slot order,
 * and derive their error bound from the largest absolute value in each column.
 */
abstract class DensePlanes extends Planes {

    final DenseRows rows;
    final Routines routines;
    final BlockLoader loader;

    /**
     * The weights, from {@link #weightsOffset} on, and then the inverse divisors, from {@link #inversesOffset} on. Both
     * are padded with zeros, and aligned as {@link Alignment} allows.
     */
    final float[] values;

    final int weightsOffset;
    final int inversesOffset;

    /** The biases as floats, padded with -∞ so that an unused lane never has the highest score. */
    final float[] roundedBias;

    private final Weights source;
    private final int planeStep;
    private final int slotStep;
    private final double[] bias;
    private final double biasStep;
    private final RoundingBound bound;

    /**
     * Allocates the copy, which {@link #load} must then fill. If {@code isPlaneMajor}, each plane's weights are
     * contiguous; otherwise each column's are.
     */
    DensePlanes(
            DenseRows rows,
            Weights source,
            UpdateScale scale,
            Execution execution,
            boolean isPlaneMajor,
            int rowsAtOnce) {
        super(source.planes, rowsAtOnce);
        this.rows = rows;
        this.source = source;
        routines = execution.routines();
        int stride = rows.stride;
        planeStep = isPlaneMajor ? stride : 1;
        slotStep = isPlaneMajor ? 1 : Routines.LINE;
        long size = (long) stride * (isPlaneMajor ? planes : slotStep);
        double work = (double) rows.count() * (double) size;
        loader = new BlockLoader(rows, rowsAtOnce, routines, planes > 1 && rowsAtOnce == 1 ? work : 0);
        values = new float[Capacity.of(Alignment.length(size + stride, isPlaneMajor ? work : 10 * work))];
        weightsOffset = Alignment.start(values.length);
        inversesOffset = weightsOffset + (int) size;
        bias = new double[planes];
        roundedBias = new float[planes + Routines.PADDING];
        Arrays.fill(roundedBias, Float.NEGATIVE_INFINITY);
        biasStep = scale.bias();
        float[] maxAbs = ColumnStatistics.maxAbs(rows, execution);
        // The most that an update by 1 can add to Σ |w x| + |b|.
        double growth = biasStep;
        for (int column = 0; column < source.width; column++) {
            values[inversesOffset + rows.slots[column]] = scale.inverse(column);
            double scaledMax = (double) maxAbs[rows.slots[column]] * scale.inverse(column);
            growth += scaledMax * scaledMax;
        }
        double roundings =
                isPlaneMajor && rowsAtOnce == 1 ? Routines.roundings(stride) : Routines.tileRoundings(stride);
        bound = new RoundingBound(planes, roundings, growth, plane -> Math.abs(bias[plane]) + absDot(maxAbs, plane));
    }

    /** Returns {@code Σ maxAbs[slot] * |w[slot]|} for a plane, which bounds {@code Σ |w x|} for every row. */
    private double absDot(float[] maxAbs, int plane) {
        if (slotStep == 1) {
            return routines.dense(Routine.ABS_DOT, maxAbs.length)
                    .absDot(maxAbs, 0, values, planeOffset(plane), maxAbs.length);
        }
        double sum = 0;
        for (int slot = 0; slot < source.width; slot++) {
            sum += (double) maxAbs[slot] * Math.abs(values[planeOffset(plane) + slot * slotStep]);
        }
        return sum;
    }

    final int planeOffset(int plane) {
        return weightsOffset + plane * planeStep;
    }

    /** Makes sure that the loader holds the current row, and returns its index in the loader's block. */
    abstract int loadRow();

    @Override
    final void tighten() {
        errorBound = bound.measureStale();
    }

    @Override
    public final double definedScore(int plane) {
        return loader.dot(loadRow(), values, planeOffset(plane), slotStep) + bias[plane];
    }

    /**
     * Updates the bias and the error bound, after a plane's weights have been updated by {@code amount} times a row.
     */
    final void finishUpdate(int plane, float amount) {
        bias[plane] += amount * biasStep;
        roundedBias[plane] = (float) bias[plane];
        errorBound = bound.afterUpdate(plane, amount);
    }

    @Override
    public void load() {
        for (int plane = 0; plane < planes; plane++) {
            bias[plane] = source.bias[plane];
            roundedBias[plane] = (float) bias[plane];
        }
        for (int column = 0; column < source.width; column++) {
            for (int plane = 0; plane < planes; plane++) {
                values[planeOffset(plane) + rows.slots[column] * slotStep] = source.values[column * planes + plane];
            }
        }
        errorBound = bound.measureAll();
    }

    @Override
    public final void store() {
        System.arraycopy(bias, 0, source.bias, 0, planes);
        for (int column = 0; column < source.width; column++) {
            for (int plane = 0; plane < planes; plane++) {
                source.values[column * planes + plane] = values[planeOffset(plane) + rows.slots[column] * slotStep];
            }
        }
    }
}
