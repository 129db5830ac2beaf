package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;

/**
 * Planes that score one dense row at a time, with each plane's weights contiguous. A score is then a dot product, and
 * an update an axpy.
 */
class PlaneMajorPlanes extends DensePlanes {
    /** Scratch space for summing the lanes of vectors. */
    private final float[] scratch = new float[Routines.SHARING_VECTORS * Routines.LINE];

    /** Whether updates read a packed row directly. That needs a single plane, and no per-column divisors. */
    private final boolean addsPacked;

    private final int[] planeOffsets;

    private int row;

    /** The number of rows that the last call skipped, used to predict the work of the next. */
    private int lastSkipped;

    PlaneMajorPlanes(DenseRows rows, Weights source, UpdateScale scale, Execution execution, int rowsAtOnce) {
        super(rows, source, scale, execution, true, rowsAtOnce);
        addsPacked = planes == 1 && rows instanceof ByteRows && scale.inverses() == null;
        planeOffsets = new int[planes];
        Arrays.setAll(planeOffsets, this::planeOffset);
    }

    /** With one plane, a single routine loops over the rows until it finds a possible mistake. */
    @Override
    public int estimate(Visits visits, int from) {
        if (planes > 1) {
            loader.load(visits.order[from]);
            routines.block(Routine.DOTS, (long) planes * rows.stride)
                    .dots(
                            loader.values,
                            loader.offsets[0],
                            loader.length,
                            values,
                            planeOffsets,
                            planes,
                            roundedBias,
                            scratch,
                            scores);
            return from;
        }
        visits.bias = roundedBias[0];
        visits.clearance = (float) ((visits.margin + errorBound) * (1 + 0x1p-22)); // rounded up
        int visit = rows.skipCorrect(routines, (lastSkipped + 1L) * rows.stride, values, weightsOffset, visits, from);
        lastSkipped = visit - from;
        if (visit < visits.end) {
            row = visits.order[visit];
            scores[0] = visits.estimate + visits.bias;
        }
        return visit;
    }

    /** With several planes {@link #estimate} has loaded the row already. With one, it is loaded only on demand. */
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
            ((ByteRows) rows).addTo(routines, row, amount, values, weightsOffset);
        } else {
            int rowInBlock = loadRow();
            routines.dense(Routine.ADD_SCALED, rows.stride)
                    .addScaled(
                            amount,
                            loader.values,
                            loader.offsets[rowInBlock],
                            values,
                            inversesOffset,
                            values,
                            planeOffset(plane),
                            Routines.whole(loader.length));
        }
        finishUpdate(plane, amount);
    }
}
