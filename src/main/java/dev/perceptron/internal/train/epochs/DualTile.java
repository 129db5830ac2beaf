package dev.perceptron.internal.train.epochs;

import static dev.perceptron.internal.vector.Routines.TILE;

import dev.perceptron.internal.model.score.Kernel;
import dev.perceptron.internal.model.score.Planes;
import dev.perceptron.internal.model.score.Tile;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.DenseRoutines;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * The planes of the dual form, as the rows of one tile see them. A row here is a lane of the tile. Scores are not
 * computed on a visit: each update is added to the running scores of all lanes at once.
 */
final class DualTile extends Planes {
    /**
     * What the tiles of a run share.
     *
     * @param running each row's score on each plane, without the bias
     * @param runningTimeWeighted their time-weighted updates; empty if no mean is kept
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Run(
            SparseRows rows,
            Kernel kernel,
            UpdateLog log,
            double[] running,
            double[] runningTimeWeighted,
            Routines routines) {}

    private final Run run;

    private final Tile tile;

    private final int[] members = new int[TILE];

    /** The visits made before the first lane's. */
    private long earlier;

    private final double[] lanes;
    private final double[] timeWeightedLanes;
    private int seen;
    private int lane;

    // The log's vectors whose kernel values the tile holds.
    private int firstHeld;
    private int endHeld;

    /** Keeps the compiler from dropping the loads that prefetch rows. */
    @SuppressWarnings("UnusedVariable")
    private int prefetched;

    DualTile(Run run, int planes) {
        super(planes, 1);
        this.run = run;
        tile = new Tile(run.rows().width());
        lanes = new double[planes * TILE];
        timeWeightedLanes = new double[run.runningTimeWeighted().length == 0 ? 0 : lanes.length];
    }

    /** Takes the rows from {@code order[from]} on, whose running scores include the log's first {@code seen} updates. */
    void load(int[] order, int from, int seen) {
        this.seen = seen;
        endHeld = 0;
        tile.clear();
        int size = Math.min(TILE, order.length - from);
        for (int i = 0; i < size; i++) {
            members[i] = order[from + i];
            prefetched += run.rows().prefetch(members[i], members[i] + 1);
        }
        for (int i = 0; i < size; i++) {
            tile.add(run.rows(), members[i], run.kernel().norm(members[i]));
        }
        exchange(run.running(), lanes, true);
        exchange(run.runningTimeWeighted(), timeWeightedLanes, true);
    }

    /** Writes the running scores back, and returns how many of the log's updates they include. */
    int unload() {
        exchange(run.running(), lanes, false);
        exchange(run.runningTimeWeighted(), timeWeightedLanes, false);
        return seen;
    }

    private void exchange(double[] byRow, double[] byLane, boolean loading) {
        for (int i = 0; i < tile.count() && byRow.length > 0; i++) {
            for (int plane = 0; plane < planes; plane++) {
                if (loading) {
                    byLane[plane * TILE + i] = byRow[members[i] * planes + plane];
                } else {
                    byRow[members[i] * planes + plane] = byLane[plane * TILE + i];
                }
            }
        }
    }

    /** Adds the updates that the lanes have not seen. */
    void catchUp() {
        Routines routines = run.routines();
        for (; seen < run.log().recent.size(); seen++) {
            UpdateLog.Entry update = run.log().recent.get(seen);
            if (update.vector() >= endHeld) {
                firstHeld = update.vector();
                endHeld = firstHeld + run.kernel().values(routines, run.log().vectors, firstHeld, tile);
            }
            DenseRoutines dense = routines.dense(Routine.AXPY_DOUBLE, TILE);
            int at = tile.result(update.vector() - firstHeld);
            dense.axpy(update.amount(), tile.results(), at, lanes, update.plane() * TILE, tile.count());
            if (timeWeightedLanes.length > 0) {
                dense.axpy(
                        update.timeWeighted(),
                        tile.results(),
                        at,
                        timeWeightedLanes,
                        update.plane() * TILE,
                        tile.count());
            }
        }
    }

    /** Returns the visits to this tile's rows, which follow {@code visitsBefore} others. */
    Visits visits(int[] labels, long visitsBefore) {
        earlier = visitsBefore;
        return new Visits(members, labels, tile.count());
    }

    @Override
    public int estimate(Visits visits, int visit) {
        lane = visit;
        round();
        return visit;
    }

    @Override
    public double definedScore(int plane) {
        return lanes[plane * TILE + lane] + run.log().bias[plane];
    }

    @Override
    public void add(int plane, float amount) {
        run.log().add(run.rows(), members[lane], plane, amount, earlier + lane);
        catchUp();
    }
}
