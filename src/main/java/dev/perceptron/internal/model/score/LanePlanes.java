package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.vector.LaneRoutines;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Visits;

/** Planes that compete for narrow rows, with the planes across the lanes. One routine runs over the rows until it meets one that may be a mistake. */
final class LanePlanes extends DensePlanes {
    private int row;

    /** The rows that the last call passed over, which stands for the work of the next. */
    private int passed;

    LanePlanes(DenseRows rows, Weights source, UpdateScale scale, Execution execution) {
        super(rows, source, scale, execution, false, 1);
    }

    @Override
    public int estimate(Visits visits, int from) {
        // Both estimates can be off, and so can the subtraction from the first.
        visits.clearance = (float) ((visits.margin + 2.1 * errorBound) * (1 + 0x1p-22));
        LaneRoutines lanes = routines.lanes(Routine.SKIP_LANES, (passed + 1L) * planes * rows.width());
        int visit = from;
        if (rows instanceof FloatRows floats) {
            visit = lanes.skipClear(
                    floats.values,
                    0,
                    rows.width(),
                    rows.width(),
                    values,
                    origin,
                    planes,
                    roundedBias,
                    visits,
                    from,
                    visits.end,
                    scores);
        } else {
            for (; visit < visits.end; visit++) {
                loader.load(visits.order[visit]);
                if (lanes.skipClear(
                                loader.values,
                                loader.offsets[0],
                                0,
                                length(),
                                values,
                                origin,
                                planes,
                                roundedBias,
                                visits,
                                visit,
                                visit + 1,
                                scores)
                        == visit) {
                    break;
                }
            }
        }
        passed = visit - from;
        row = visit < visits.end ? visits.order[visit] : row;
        return visit;
    }

    private int length() {
        return Math.min(loader.length, rows.width());
    }

    @Override
    int loadRow() {
        if (rows instanceof FloatRows) {
            loader.load(row);
        }
        return 0;
    }

    @Override
    public void move(int gainer, int loser, float amount) {
        loadRow();
        routines.lanes(Routine.MOVE_LANES, 4L * rows.width())
                .move(
                        amount,
                        gainer,
                        loser,
                        loader.values,
                        loader.offsets[0],
                        length(),
                        values,
                        inverses,
                        values,
                        origin,
                        planes);
        moved(gainer, amount);
        moved(loser, -amount);
    }
}
