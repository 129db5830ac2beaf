package dev.perceptron.internal.train.epochs;

import static dev.perceptron.internal.vector.Routines.TILE;

import dev.perceptron.internal.model.score.Kernel;
import dev.perceptron.internal.model.score.KernelTile;
import dev.perceptron.internal.model.score.Planes;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.DenseRoutines;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * The {@link Planes} of the dual form, for one tile of rows. Each row occupies one lane of the tile. A visit computes
 * no score: instead, each update is added to the running scores of all lanes at once.
 */
final class DualTile extends Planes {
    /**
     * The state that all tiles of a fit share.
     *
     * @param running each row's score on each plane, without the bias
     * @param runningTimeWeighted the time-weighted updates of those scores; empty unless the rule is averaged
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Shared(
            SparseRows rows,
            Kernel kernel,
            UpdateLog log,
            double[] running,
            double[] runningTimeWeighted,
            Routines routines) {}

    private final Shared shared;

    private final KernelTile tile;

    private final int[] members = new int[TILE];

    /** The number of visits made before this tile's first row. */
    private long firstVisit;

    private final double[] lanes;
    private final double[] timeWeightedLanes;
    /** How many of the log's recent updates the lanes include. */
    private int applied;

    private int lane;

    // The range of the log's vectors whose kernel values the tile currently holds.
    private int firstHeld;
    private int endHeld;

    /** Keeps the compiler from dropping the loads that prefetch rows. */
    @SuppressWarnings("UnusedVariable")
    private int prefetched;

    DualTile(Shared shared, int planes) {
        super(planes, 1);
        this.shared = shared;
        tile = new KernelTile(shared.rows().width());
        lanes = new double[planes * TILE];
        timeWeightedLanes = new double[shared.runningTimeWeighted().length == 0 ? 0 : lanes.length];
    }

    /**
     * Loads a tile of rows from {@code order[from]} on. Their scores include the first {@code applied} logged updates.
     */
    void load(int[] order, int from, int applied) {
        this.applied = applied;
        endHeld = 0;
        tile.clear();
        int size = Math.min(TILE, order.length - from);
        for (int i = 0; i < size; i++) {
            members[i] = order[from + i];
            prefetched += shared.rows().prefetch(members[i], members[i] + 1);
        }
        for (int i = 0; i < size; i++) {
            tile.add(shared.rows(), members[i], shared.kernel().norm(members[i]));
        }
        copyScores(shared.running(), lanes, true);
        copyScores(shared.runningTimeWeighted(), timeWeightedLanes, true);
    }

    /** Writes the running scores back, and returns how many of the log's updates they include. */
    int unload() {
        copyScores(shared.running(), lanes, false);
        copyScores(shared.runningTimeWeighted(), timeWeightedLanes, false);
        return applied;
    }

    private void copyScores(double[] byRow, double[] byLane, boolean loading) {
        if (byRow.length == 0) {
            return;
        }
        for (int i = 0; i < tile.count(); i++) {
            for (int plane = 0; plane < planes; plane++) {
                if (loading) {
                    byLane[plane * TILE + i] = byRow[members[i] * planes + plane];
                } else {
                    byRow[members[i] * planes + plane] = byLane[plane * TILE + i];
                }
            }
        }
    }

    /** Adds the logged updates that the lanes' scores do not include yet. */
    void catchUp() {
        Routines routines = shared.routines();
        while (applied < shared.log().recent.size()) {
            UpdateLog.Entry update = shared.log().recent.get(applied);
            if (update.vector() >= endHeld) {
                firstHeld = update.vector();
                endHeld = firstHeld + shared.kernel().values(routines, shared.log().vectors, firstHeld, tile);
            }
            DenseRoutines dense = routines.dense(Routine.AXPY_DOUBLE, TILE);
            int from = tile.result(update.vector() - firstHeld);
            int to = update.plane() * TILE;
            dense.axpy(update.amount(), tile.results(), from, lanes, to, tile.count());
            if (timeWeightedLanes.length > 0) {
                dense.axpy(update.timeWeighted(), tile.results(), from, timeWeightedLanes, to, tile.count());
            }
            applied++;
        }
    }

    /** Returns the visits to this tile's rows, given the number of visits made before them. */
    Visits visits(int[] labels, long visitsBefore) {
        firstVisit = visitsBefore;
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
        return lanes[plane * TILE + lane] + shared.log().bias[plane];
    }

    @Override
    public void add(int plane, float amount) {
        shared.log().add(shared.rows(), members[lane], plane, amount, firstVisit + lane);
        catchUp();
    }
}
