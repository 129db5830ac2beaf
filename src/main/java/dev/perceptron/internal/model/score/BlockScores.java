package dev.perceptron.internal.model.score;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

import dev.perceptron.internal.rows.BlockLoader;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/** The defined scores of dense rows, a block at a time, for callers who want every score and not just the decision. */
final class BlockScores extends Planes {
    private final RowSource rows;
    private final Weights weights;
    private final Routines routines;
    private final BlockLoader loader;
    private final double[] sums;
    private int firstSum;

    BlockScores(RowSource rows, Weights weights, Routines routines) {
        super(weights.planes, 1);
        this.rows = rows;
        this.weights = weights;
        this.routines = routines;
        // A view of packed rows gives their values in column order, which is that of the defined sum.
        loader = new BlockLoader(
                rows instanceof ByteRows ? rows.map(rows.width(), row -> {}) : rows, BLOCK_ROWS, routines, 0);
        errorBound = Double.POSITIVE_INFINITY; // there are no estimates, so each decision takes the defined scores
        sums = new double[BLOCK_ROWS * (planes + Routines.PADDING)];
    }

    @Override
    public int estimate(Visits visits, int visit) {
        firstSum = visit % BLOCK_ROWS * (sums.length / BLOCK_ROWS);
        if (firstSum == 0) {
            int count = loader.load(visits, visit);
            routines.block(Routine.TILE_DOUBLE, (long) count * weights.size())
                    .tile(loader.values, loader.offsets, count, loader.length, weights.values, planes, sums);
        }
        if (!Double.isFinite(sums[firstSum]) && rows instanceof FloatRows floats) {
            floats.check();
        }

        return visit;
    }

    @Override
    public double definedScore(int plane) {
        return sums[firstSum + plane] + weights.bias[plane];
    }
}
