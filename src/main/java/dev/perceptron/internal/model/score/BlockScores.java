package dev.perceptron.internal.model.score;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

import dev.perceptron.internal.rows.BlockLoader;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.BlockRoutines;
import dev.perceptron.internal.vector.Panels;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * Fixed planes that compute the defined scores of dense rows a block at a time, for callers that need every score and
 * not just the class.
 */
final class BlockScores extends Planes {
    private final RowSource rows;
    private final Weights weights;
    private final Routines routines;
    private final BlockLoader loader;
    private final Panels layout;
    private final double[] table;
    private final double[] scratch = new double[BLOCK_ROWS * BlockRoutines.CHUNK_STRIDE];
    private final double[] sums;
    private int sumOffset;

    BlockScores(RowSource rows, FixedWeights fixed, Routines routines) {
        super(fixed.weights.planes, 1);
        this.rows = rows;
        weights = fixed.weights;
        this.routines = routines;
        // Packed rows are read through a view, which gives their values in column order, as the defined score needs.
        loader = new BlockLoader(
                rows instanceof ByteRows ? rows.map(rows.width(), row -> {}) : rows, BLOCK_ROWS, routines, 0);
        errorBound = Double.POSITIVE_INFINITY; // there are no estimates, so each decision takes the defined scores
        sums = new double[BLOCK_ROWS * (planes + Routines.PADDING)];
        layout = Panels.ofDoubles(planes, weights.width);
        table = fixed.doubles();
    }

    @Override
    public int estimate(Visits visits, int visit) {
        sumOffset = visit % BLOCK_ROWS * (sums.length / BLOCK_ROWS);
        if (sumOffset == 0) {
            int count = loader.load(visits, visit);
            routines.block(Routine.TILE_DOUBLE, (long) count * weights.size())
                    .tile(loader.values, loader.offsets, count, loader.length, table, layout, scratch, sums);
        }
        if (!Double.isFinite(sums[sumOffset]) && rows instanceof FloatRows floats) {
            floats.check();
        }

        return visit;
    }

    @Override
    public double definedScore(int plane) {
        return sums[sumOffset + plane] + weights.bias[plane];
    }
}
