package dev.perceptron.internal.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.CacheLines;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.EntryRows;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routines;

/** Scorer given by {@link Weights}, arranged to suit the rows' layout. */
public abstract sealed class LinearScorer extends LearningScorer permits PlaneMajorScorer, ColumnMajorScorer {
    /** Under this width a float estimate saves nothing over the defined sum. */
    private static final int NARROW = 16;

    /** Under this width, many planes go faster across the lanes than one after the other. */
    private static final int NARROW_FOR_MANY = 48;

    final Weights weights;
    final UpdateSums sums;
    final UpdateScale scale;
    final Routines routines;

    LinearScorer(Weights weights, UpdateSums sums, UpdateScale scale, Routines routines) {
        super(weights.planes);
        this.weights = weights;
        this.sums = sums;
        this.scale = scale;
        this.routines = routines;
    }

    /** Returns about the most memory that a scorer takes for its own copy of some weights. */
    public static double bytes(Weights weights) {
        return (double) Float.BYTES * (weights.size() + 2L * CacheLines.HUGE);
    }

    /** Returns a scorer that only predicts, about {@code visits} times. */
    public static Scorer of(Rows rows, Weights weights, Routines routines, int visits) {
        return of(rows, weights, UpdateSums.NONE, UpdateScale.UNIT, routines, visits);
    }

    /** Returns a scorer that learns. Changes reach {@code weights} and {@code sums} by {@link #flush} at the latest. */
    public static LinearScorer of(
            Rows rows, Weights weights, UpdateSums sums, UpdateScale scale, Routines routines, int visits) {
        int narrow = weights.planes < 4 ? NARROW : NARROW_FOR_MANY;
        if (rows instanceof DenseRows dense && !(rows instanceof FloatRows && rows.width() < narrow)) {
            return new PlaneMajorScorer(dense, weights, sums, scale, routines, visits);
        }
        double entries = (double) rows.stored() / rows.count();
        // Estimates start with a pass over the weights.
        if (rows instanceof SparseRows sparse
                && weights.planes == 1
                && entries >= NARROW
                && entries * visits > rows.width()) {
            return new SparseScorer(sparse, weights, sums, scale, routines);
        }
        return new ColumnMajorScorer((EntryRows) rows, weights, sums, scale, routines);
    }

    /** Returns a scorer that changes the weights in place. Its row 0 is a buffer, which must be in sparse form. */
    public static LinearScorer of(Row buffer, Weights weights, UpdateSums sums, UpdateScale scale, Routines routines) {
        return new ColumnMajorScorer(buffer, weights, sums, scale, routines);
    }

    /** Adds {@code amount} times a row's update to a plane's sums, and leaves its weights alone. */
    public abstract void addToSums(int row, int plane, double amount);

    /** Brings the bound weights up to date. */
    public abstract void flush();
}
