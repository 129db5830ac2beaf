package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/** Scores one dense row at a time, with each plane's weights side by side. A score is then a dot product, and an update an axpy. */
class PlaneMajorPlanes extends DensePlanes {
    /** Working space for summing vectors' lanes. */
    private final float[] lanes = new float[Routines.SHARING_PLANES * Routines.LINE];

    /** Whether an update of the one plane can unpack a row as it goes, because the columns share a divisor. */
    private final boolean addsPacked;

    private int row;

    /** The rows that the last call passed over, which stands for the work of the next. */
    private int passed;

    PlaneMajorPlanes(DenseRows rows, Weights source, UpdateScale scale, Execution execution, int rowsAtOnce) {
        super(rows, source, scale, execution, true, rowsAtOnce);
        addsPacked = planes == 1 && rows instanceof ByteRows && scale.inverses() == null;
    }

    /** With one plane, one routine runs over the rows until it meets one that may be a mistake. */
    @Override
    public int estimate(Visits visits, int from) {
        if (planes > 1) {
            loader.load(visits.order[from]);
            routines.block(Routine.ROW_DOTS, (long) planes * rows.stride)
                    .oneRow(
                            loader.values,
                            loader.offsets[0],
                            loader.length,
                            values,
                            origin,
                            rows.stride,
                            planes,
                            roundedBias,
                            lanes,
                            scores);
            return from;
        }
        visits.bias = roundedBias[0];
        visits.clearance = (float) ((visits.margin + errorBound) * (1 + 0x1p-22)); // rounded up
        int visit = rows.skipClear(routines, (passed + 1L) * rows.stride, values, origin, visits, from);
        passed = visit - from;
        if (visit < visits.end) {
            row = visits.order[visit];
            scores[0] = visits.estimate + visits.bias;
        }
        return visit;
    }

    /** With one plane a row is loaded only if it is needed. */
    @Override
    int loadRow() {
        if (planes == 1) {
            loader.load(row);
        }
        return 0;
    }

    @Override
    public void add(int plane, float amount) {
        if (addsPacked) {
            ((ByteRows) rows).addTo(routines, row, amount, values, origin);
        } else {
            int place = loadRow();
            routines.dense(Routine.ADD_SCALED, rows.stride)
                    .addScaled(
                            amount,
                            loader.values,
                            loader.offsets[place],
                            values,
                            inverses,
                            values,
                            start(plane),
                            Routines.whole(loader.length));
        }
        moved(plane, amount);
    }
}
