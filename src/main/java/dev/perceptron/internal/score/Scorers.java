package dev.perceptron.internal.score;

import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Block;
import dev.perceptron.internal.vector.Routines;
import java.util.function.Supplier;

/** Picks the scorer for some rows. */
public final class Scorers {
    /** Under this width, summing a plane's lanes costs more than having the planes across the lanes saves. */
    private static final int NARROW = 32;

    private Scorers() {}

    /** Returns a scorer that learns, and will see about {@code visits} rows. */
    public static LinearScorer learning(Rows rows, Trainable model, Routines routines, int visits) {
        int planes = model.weights().planes;
        if (rows instanceof DenseRows dense && (planes == 1 || rows.width() >= NARROW)) {
            PlaneMajorWeights weights = new PlaneMajorWeights(model, rows, (double) visits * planes * rows.width());
            RoundingBound bound = new RoundingBound(weights, dense.peaks(1), routines);
            return planes == 1
                    ? new OnePlaneScorer(dense, weights, bound, routines)
                    : new BlockScorer(rows, weights, bound, routines, visits);
        }
        return planes == 1
                ? new SparseScorer((SparseRows) rows, model, routines, visits)
                : new ColumnMajorScorer(rows, model, routines);
    }

    /** Returns a source of scorers that predict, one for each thread. Rows that are not laid out may be {@code dense}. */
    public static Supplier<Scorer> predicting(
            RowSource rows, boolean dense, Weights weights, Routines routines, int visits) {
        Trainable fixed = Trainable.fixed(weights);
        // Blocks need a copy of the weights, which a few rows do not repay.
        if (!dense || visits < 4 * Block.ROWS) {
            if (rows instanceof SparseRows sparse && weights.planes == 1) {
                return () -> new SparseScorer(sparse, fixed, routines, visits);
            }
            return () -> new ColumnMajorScorer(rows, fixed, routines);
        }
        if (rows instanceof ByteRows packed && weights.planes == 1) {
            return () -> learning(packed, fixed, routines, visits); // as fast, and mostly compiled already
        }
        PlaneMajorWeights shared = new PlaneMajorWeights(fixed, rows, (double) visits * weights.size());
        return () -> new BlockScorer(rows, shared, null, routines, visits);
    }
}
