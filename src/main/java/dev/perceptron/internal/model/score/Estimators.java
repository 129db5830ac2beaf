package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.RowView;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routines;

/** Picks the way to estimate scores that suits some rows. */
public final class Estimators {

    /** On rows narrower than this, it is faster to have many planes across the lanes. */
    private static final int NARROW = 128;

    /** Up to so many weights stay in the first-level cache, and so many planes leave too much of a tile empty. */
    private static final int CACHED_WEIGHTS = 10_000;

    private static final int FEW_PLANES = 12;

    private Estimators() {}

    /** Returns planes that learn from so many {@code visits} to some rows in each epoch. If the rule {@code isJoint}, they compete for each row. */
    public static Planes learning(
            Rows rows, int visits, boolean isJoint, Weights weights, UpdateScale scale, Execution execution) {
        // The copy takes a pass over all columns, which a small shard or a window from disk would not make up for.
        if (rows instanceof SparseRows sparse
                && weights.planes == 1
                && scale.inverses() != null
                && (double) rows.stored() * visits / rows.count() > 4.0 * weights.width) {
            return new SparsePlane(sparse, weights, scale);
        }
        if (rows instanceof DenseRows dense && isJoint && weights.planes <= Routines.LINE && rows.width() < NARROW) {
            return loaded(new LanePlanes(dense, weights, scale, execution));
        }
        return rows instanceof DenseRows dense
                        && (rows.width() >= 2 * Routines.LINE || weights.planes <= Routines.SHARING_PLANES)
                ? planeMajor(dense, weights, scale, execution)
                : new ColumnMajorPlanes(new RowView(rows), weights, scale, execution.routines());
    }

    /**
     * Returns planes that stay as they are while they score some rows. Rows that are not laid out may be {@code dense}. If the caller
     * {@code readsScores} of most rows, the estimates are the defined scores.
     */
    public static Planes fixed(
            RowSource rows, boolean dense, boolean readsScores, Weights weights, Execution execution) {
        // Estimates start with a pass over the weights, which takes longer than scoring a few rows.
        if (!dense || rows.count() < 4 * Routines.BLOCK_ROWS) {
            return new ColumnMajorPlanes(new RowView(rows), weights, UpdateScale.UNIT, execution.routines());
        } else if (readsScores) {
            return new BlockScores(rows, weights, execution.routines());
        }
        // Packed rows come from the cache, and their peaks are known, so a tile saves nothing unless it fills its
        // lanes.
        return rows instanceof ByteRows packed && weights.planes <= FEW_PLANES
                ? planeMajor(packed, weights, UpdateScale.UNIT, execution)
                : new BlockPlanes(rows, weights, execution.routines());
    }

    /** Returns the most bytes that {@link #fixed} planes take for one thread. */
    public static double fixedBytes(Rows rows, Weights weights) {
        boolean copies =
                rows instanceof ByteRows || (rows instanceof DenseRows && rows.count() >= BlockPlanes.MANY_ROWS);
        return 64.0 * weights.width + (copies ? 4.0 * weights.size() : 0) + (4 << 20);
    }

    /** Returns planes that score the dense row in a buffer, whatever it holds at that moment. */
    public static Planes forOneRow(Row buffer, Weights weights, Routines routines) {
        return new BlockPlanes(RowSource.of(1, weights.width, (row, into) -> into.copy(buffer)), weights, routines);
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
