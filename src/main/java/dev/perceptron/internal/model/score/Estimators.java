package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.RowView;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;

/** Chooses the fastest kind of {@link Planes} for a set of rows. */
public final class Estimators {
    /** On rows narrower than this, competing planes are faster with one plane in each vector lane. */
    private static final int NARROW = 128;

    /** Up to this many weights fit the L1 cache, so sharing their loads among rows gains nothing. */
    private static final int CACHED_WEIGHTS = 10_000;

    /** Up to this many planes leave too many lanes of a tile unused. */
    private static final int FEW_PLANES = 12;

    /**
     * Up to this many packed rows are scored against one plane one by one, in less time than it takes to compile a
     * tile.
     */
    private static final int FEW_ROWS = 1 << 14;

    private Estimators() {}

    /**
     * Returns planes for training.
     *
     * @param visits the number of rows visited in each epoch
     * @param isJoint whether the planes compete for each row, and are not independent two-class perceptrons
     */
    public static Planes learning(
            Rows rows, int visits, boolean isJoint, Weights weights, UpdateScale scale, Execution execution) {
        // SparsePlane copies all columns, which costs too much for a small shard or a window from disk.
        if (rows instanceof SparseRows sparse
                && weights.planes == 1
                && scale.inverses() != null
                && (double) rows.stored() * visits / rows.count() > 4.0 * weights.width) {
            return new SparsePlane(sparse, weights, scale);
        }
        if (rows instanceof DenseRows dense) {
            if (isJoint && weights.planes <= Routines.LINE && rows.width() < NARROW) {
                return loaded(new LanePlanes(dense, weights, scale, execution));
            } else if (rows.width() >= 2 * Routines.LINE || weights.planes <= Routines.SHARING_VECTORS) {
                return planeMajor(dense, weights, scale, execution);
            }
        }
        return new ColumnMajorPlanes(new RowView(rows), weights, scale, execution.routines());
    }

    /**
     * Returns planes for scoring rows with weights that do not change.
     *
     * @param dense whether to treat the rows as dense
     * @param readsScores whether the caller needs the scores of most rows; if so, defined scores are computed directly
     */
    public static Planes fixed(
            RowSource rows, boolean dense, boolean readsScores, FixedWeights fixed, Execution execution) {
        Weights weights = fixed.weights;
        Routines routines = execution.routines();
        double workPerThread =
                (double) rows.count() * weights.size() / execution.workers().threads();
        // BlockPlanes start with a pass over the weights, which takes longer than scoring a few rows.
        if (!dense || rows.count() < 4 * Routines.BLOCK_ROWS) {
            return new ColumnMajorPlanes(new RowView(rows), weights, UpdateScale.UNIT, routines);
        } else if (readsScores && rows instanceof ByteRows bytes && weights.planes == 1 && rows.count() <= FEW_ROWS) {
            return planeMajor(bytes, weights, UpdateScale.UNIT, execution);
        } else if (readsScores) {
            routines.prepare(Routine.TILE_DOUBLE, workPerThread);
            return new BlockScores(rows, fixed, routines);
        }
        // Packed rows fit the cache and their columns' maxima are known, so a tile is faster only if there are enough
        // planes to fill its lanes.
        if (rows instanceof ByteRows bytes && weights.planes <= FEW_PLANES) {
            return planeMajor(bytes, weights, UpdateScale.UNIT, execution);
        }
        routines.prepare(weights.planes == 1 ? Routine.DOTS : Routine.TILE, workPerThread);
        return new BlockPlanes(rows, fixed, routines);
    }

    /** Returns the most bytes that {@link #fixed} planes take for one thread. */
    public static double fixedBytes(Rows rows, Weights weights) {
        double copies = rows instanceof DenseRows ? 8.0 * Routines.whole(weights.planes) * weights.width : 0;
        return 64.0 * weights.width + copies + (4 << 20);
    }

    private static Planes planeMajor(DenseRows rows, Weights weights, UpdateScale scale, Execution execution) {
        return loaded(
                weights.planes > FEW_PLANES && weights.size() > CACHED_WEIGHTS
                        ? new TiledPlanes(rows, weights, scale, execution)
                        : new PlaneMajorPlanes(rows, weights, scale, execution, 1));
    }

    private static Planes loaded(Planes planes) {
        planes.load();
        return planes;
    }
}
