package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.BlockLoader;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * Scores one dense row at a time, on a copy of {@link Weights} that has each plane's side by side, in the rows' slot order. A score is then a dot
 * product, and an update an axpy.
 */
class PlaneMajorPlanes extends Planes {

    final DenseRows rows;
    final Routines routines;
    final BlockLoader loader;

    /** From {@link #origin} on, the planes and then the inverse divisors; each starts a cache line, and is padded with zeros. */
    final float[] values;

    final float[] roundedBias;

    /** The current row's place in the loader. */
    int place;

    private final Weights source;
    private final int stride;
    private final int origin;
    private final double[] bias;
    private final double biasStep;
    private final RoundingBound bound;

    /** Working space for summing vectors' lanes. */
    private final float[] lanes = new float[Routines.SHARING_PLANES * Routines.LINE];

    /** Whether an update of the one plane can unpack a row as it goes, because the columns share a divisor. */
    private final boolean addsPacked;

    private int row;

    /** The rows that the last call passed over, which stands for the work of the next. */
    private int passed;

    /** Takes the most {@code roundings} that a term of an estimate meets. The weights must then be {@link #load loaded}. */
    PlaneMajorPlanes(
            DenseRows rows, Weights source, UpdateScale scale, Execution execution, int rowsAtOnce, double roundings) {
        super(source.planes, rowsAtOnce);
        this.rows = rows;
        this.source = source;
        routines = execution.routines();
        stride = rows.stride;
        double work = (double) rows.count() * source.size();
        loader = new BlockLoader(rows, rowsAtOnce, routines, planes > 1 && rowsAtOnce == 1 ? work : 0);
        values = new float[Capacity.of(Alignment.length((planes + 1L) * stride, work))];
        origin = Alignment.start(values.length);
        bias = new double[planes];
        roundedBias = new float[planes + Routines.PADDING];
        biasStep = scale.bias();
        addsPacked = planes == 1 && rows instanceof ByteRows && scale.inverses() == null;
        float[] peaks = ColumnStatistics.peaks(rows, execution);
        double growth = biasStep;
        for (int column = 0; column < source.width; column++) {
            values[start(planes) + rows.slots[column]] = scale.inverse(column);
            double peak = (double) peaks[rows.slots[column]] * scale.inverse(column);
            growth += peak * peak;
        }
        int[] noOffset = {0};
        bound = new RoundingBound(
                planes,
                roundings,
                growth,
                plane -> Math.abs(bias[plane])
                        + routines.block(Routine.ABS_DOT, stride)
                                .absDot(peaks, noOffset, 0, 1, stride, values, start(plane)));
    }

    final int start(int plane) {
        return origin + plane * stride;
    }

    /** With one plane, one routine runs over the rows until it meets one that may be a mistake. */
    @Override
    public int estimate(Visits visits, int from) {
        if (planes > 1) {
            loader.load(visits.order[from]);
            routines.block(Routine.ROW_DOTS, (long) planes * stride)
                    .oneRow(
                            loader.values,
                            loader.offsets[0],
                            loader.length,
                            values,
                            origin,
                            stride,
                            planes,
                            roundedBias,
                            lanes,
                            scores);
            return from;
        }
        visits.bias = roundedBias[0];
        visits.clearance = (float) ((visits.margin + errorBound) * (1 + 0x1p-22)); // rounded up
        int visit = rows.skipClear(routines, (passed + 1L) * stride, values, origin, visits, from);
        passed = visit - from;
        if (visit < visits.end) {
            row = visits.order[visit];
            scores[0] = visits.estimate + visits.bias;
        }
        return visit;
    }

    /** With one plane a row is loaded only if it is needed. */
    private void requireRow() {
        if (planes == 1) {
            loader.load(row);
        }
    }

    @Override
    final void tighten() {
        errorBound = bound.tightened();
    }

    @Override
    public final double definedScore(int plane) {
        requireRow();
        return loader.dot(place, values, start(plane), 1) + bias[plane];
    }

    @Override
    public void add(int plane, float amount) {
        if (addsPacked) {
            ((ByteRows) rows).addTo(routines, row, amount, values, origin);
        } else {
            requireRow();
            int length = Routines.whole(loader.length);
            routines.dense(Routine.ADD_SCALED, stride)
                    .addScaled(
                            amount,
                            loader.values,
                            loader.offsets[place],
                            values,
                            start(planes),
                            values,
                            start(plane),
                            length);
        }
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
                values[start(plane) + rows.slots[column]] = source.values[column * planes + plane];
            }
        }
        errorBound = bound.measured();
    }

    @Override
    public final void store() {
        System.arraycopy(bias, 0, source.bias, 0, planes);
        for (int column = 0; column < source.width; column++) {
            for (int plane = 0; plane < planes; plane++) {
                source.values[column * planes + plane] = values[start(plane) + rows.slots[column]];
            }
        }
    }
}
