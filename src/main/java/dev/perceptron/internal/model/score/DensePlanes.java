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

/** Planes that learn from dense rows. They work on a copy of {@link Weights} in the rows' slot order, and take their error bound from the rows' peaks. */
abstract class DensePlanes extends Planes {
    private static final int[] AT_START = {0};

    final DenseRows rows;
    final Routines routines;
    final BlockLoader loader;

    /** From {@link #origin} on, the weights, and then from {@link #inverses} on the inverse divisors. Both start a cache line, and are padded with zeros. */
    final float[] values;

    final int origin;
    final int inverses;

    /** Padded with -∞. */
    final float[] roundedBias;

    private final Weights source;
    private final int planeStep;
    private final int slotStep;
    private final double[] bias;
    private final double biasStep;
    private final RoundingBound bound;

    /** The copy has each plane's weights side by side if it {@code isByPlane}, and else each column's. It must then be {@link #load loaded}. */
    DensePlanes(
            DenseRows rows, Weights source, UpdateScale scale, Execution execution, boolean isByPlane, int rowsAtOnce) {
        super(source.planes, rowsAtOnce);
        this.rows = rows;
        this.source = source;
        routines = execution.routines();
        int stride = rows.stride;
        planeStep = isByPlane ? stride : 1;
        slotStep = isByPlane ? 1 : Routines.LINE;
        long size = (long) stride * (isByPlane ? planes : slotStep);
        double work = (double) rows.count() * (double) size;
        loader = new BlockLoader(rows, rowsAtOnce, routines, planes > 1 && rowsAtOnce == 1 ? work : 0);
        values = new float[Capacity.of(Alignment.length(size + stride, isByPlane ? work : 10 * work))];
        origin = Alignment.start(values.length);
        inverses = origin + (int) size;
        bias = new double[planes];
        roundedBias = new float[planes + Routines.PADDING];
        Arrays.fill(roundedBias, Float.NEGATIVE_INFINITY);
        biasStep = scale.bias();
        float[] maxAbs = ColumnStatistics.maxAbs(rows, execution);
        double growth = biasStep;
        for (int column = 0; column < source.width; column++) {
            values[inverses + rows.slots[column]] = scale.inverse(column);
            double peak = (double) maxAbs[rows.slots[column]] * scale.inverse(column);
            growth += peak * peak;
        }
        double roundings = isByPlane && rowsAtOnce == 1 ? Routines.roundings(stride) : Routines.tileRoundings(stride);
        bound = new RoundingBound(planes, roundings, growth, plane -> Math.abs(bias[plane]) + absDot(maxAbs, plane));
    }

    private double absDot(float[] maxAbs, int plane) {
        if (slotStep == 1) {
            return routines.block(Routine.ABS_DOT, maxAbs.length)
                    .absDot(maxAbs, AT_START, 0, 1, maxAbs.length, values, start(plane));
        }
        double sum = 0;
        for (int slot = 0; slot < source.width; slot++) {
            sum += (double) maxAbs[slot] * Math.abs(values[start(plane) + slot * slotStep]);
        }
        return sum;
    }

    final int start(int plane) {
        return origin + plane * planeStep;
    }

    /** Has the current row in the loader, and returns its place there. */
    abstract int loadRow();

    @Override
    final void tighten() {
        errorBound = bound.tightened();
    }

    @Override
    public final double definedScore(int plane) {
        return loader.dot(loadRow(), values, start(plane), slotStep) + bias[plane];
    }

    /** Finishes an update, after the weights have moved. */
    final void moved(int plane, float amount) {
        bias[plane] += amount * biasStep;
        roundedBias[plane] = (float) bias[plane];
        errorBound = bound.moved(plane, amount);
    }

    @Override
    public void load() {
        for (int plane = 0; plane < planes; plane++) {
            bias[plane] = source.bias[plane];
            roundedBias[plane] = (float) bias[plane];
        }
        for (int column = 0; column < source.width; column++) {
            for (int plane = 0; plane < planes; plane++) {
                values[start(plane) + rows.slots[column] * slotStep] = source.values[column * planes + plane];
            }
        }
        errorBound = bound.measured();
    }

    @Override
    public final void store() {
        System.arraycopy(bias, 0, source.bias, 0, planes);
        for (int column = 0; column < source.width; column++) {
            for (int plane = 0; plane < planes; plane++) {
                source.values[column * planes + plane] = values[start(plane) + rows.slots[column] * slotStep];
            }
        }
    }
}
