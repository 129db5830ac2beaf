package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.RowView;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.vector.Block;
import dev.perceptron.internal.vector.Routines;
import java.util.function.Supplier;

/** Picks the way to estimate scores that suits some rows. */
public final class Estimators {
    /** On rows narrower than this, with more planes than {@link #FEW_PLANES}, it is faster to have the planes across the lanes. */
    private static final int NARROW = 32;

    private static final int FEW_PLANES = Block.PLANES;

    /** This many weights stay in the first-level cache, so rows gain nothing from sharing their loads. */
    private static final int CACHED_WEIGHTS = 10_000;

    private Estimators() {}

    /** Returns planes that learn from some rows. */
    public static Planes learning(Rows rows, Weights weights, UpdateScale scale, Execution execution) {
        Routines routines = execution.routines();
        if (!(rows instanceof DenseRows dense) || (rows.width() < NARROW && weights.planes > FEW_PLANES)) {
            return new ColumnMajorPlanes(new RowView(rows), weights, scale, routines);
        }
        PlaneMajorWeights copy =
                new PlaneMajorWeights(weights, scale, rows, ColumnStatistics.peaks(dense, execution), routines);
        if (weights.planes == 1) {
            return new DensePlanes.OnePlane(dense, copy, scale);
        }
        return weights.size() <= CACHED_WEIGHTS
                ? new DensePlanes.RowByRow(rows, copy)
                : new DensePlanes.Blocks(rows, copy);
    }

    /** Returns a source of scorers that predict, one for each thread. Rows that are not laid out may be {@code dense}. */
    public static Supplier<Scorer> predicting(RowSource rows, boolean dense, Weights weights, Execution execution) {
        Routines routines = execution.routines();
        // Blocks need a copy of the weights, which takes longer than scoring a few rows.
        if (!dense || rows.count() < 4 * Block.ROWS) {
            return () -> new Scorer(new ColumnMajorPlanes(new RowView(rows), weights, UpdateScale.UNIT, routines));
        }
        float[] peaks = rows instanceof ByteRows packed ? ColumnStatistics.peaks(packed, execution) : null;
        PlaneMajorWeights shared = new PlaneMajorWeights(weights, UpdateScale.UNIT, rows, peaks, routines);
        return () -> new Scorer(
                rows instanceof ByteRows packed && weights.planes == 1
                        ? new DensePlanes.OnePlane(packed, shared, UpdateScale.UNIT)
                        : new DensePlanes.Blocks(rows, shared));
    }
}
