package dev.perceptron.internal.model.score;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

import dev.perceptron.internal.rows.BlockLoader;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * Estimates dense rows a block at a time, so that they share each load of a weight. It works on {@link Weights} in place, unless the rows are
 * packed in another order of columns.
 */
final class BlockPlanes extends Planes {
    private final RowSource rows;
    private final Weights weights;
    private final Routines routines;
    private final BlockLoader loader;

    // These are by slot: the weights, and the largest in size among those of all planes.
    private final float[] table;
    private final float[] largest;

    private final float[] bias;
    private double largestBias;
    private double blockBound;
    private int place;

    BlockPlanes(RowSource rows, Weights weights, Routines routines) {
        super(weights.planes, BLOCK_ROWS);
        this.rows = rows;
        this.weights = weights;
        this.routines = routines;
        loader = new BlockLoader(rows, BLOCK_ROWS, routines, 0);
        table = rows instanceof ByteRows ? new float[weights.values.length] : weights.values;
        largest = new float[weights.width];
        bias = new float[scores.length / BLOCK_ROWS];
        load();
    }

    @Override
    public void load() {
        largestBias = 0;
        for (int plane = 0; plane < planes; plane++) {
            bias[plane] = (float) weights.bias[plane];
            largestBias = Math.max(largestBias, Math.abs(weights.bias[plane]));
        }
        for (int column = 0; column < weights.width; column++) {
            largest[loader.slots[column]] = Magnitude.largest(weights.values, column * planes, planes);
            if (rows instanceof ByteRows) {
                System.arraycopy(weights.values, column * planes, table, loader.slots[column] * planes, planes);
            }
        }
    }

    @Override
    public int estimate(Visits visits, int visit) {
        place = visit % BLOCK_ROWS;
        if (place == 0) {
            estimateBlock(loader.load(visits, visit));
        }
        first = place * bias.length;
        errorBound = blockBound;
        return visit;
    }

    /** The rows are read twice, for the estimates and for their bound, but the second time from the cache. */
    private void estimateBlock(int count) {
        if (planes > 1 || loader.length < ColumnMajorPlanes.WIDE) {
            routines.block(Routine.TILE, (long) count * weights.size())
                    .tile(loader.values, loader.offsets, count, loader.length, table, planes, bias, scores);
            blockBound = bound(0, count);
            return;
        }
        // A tile would use only one lane. The bound comes first, because it fetches all rows at once.
        blockBound = bound(0, count);
        for (int r = 0; r < count; r++) {
            scores[r * bias.length] = routines.dense(Routine.DOT, loader.length)
                            .dot(loader.values, loader.offsets[r], table, 0, loader.length)
                    + bias[0];
        }
    }

    /** Returns the error bound of some of the block's rows. Measuring it also shows a value that is not finite. */
    private double bound(int from, int to) {
        float absDot = routines.block(Routine.ABS_DOT, (long) (to - from) * loader.length)
                .absDot(loader.values, loader.offsets, from, to, loader.length, largest, 0);
        if (!Float.isFinite(absDot) && rows instanceof FloatRows floats) {
            floats.check();
        }
        return RoundingBound.of(absDot + largestBias, Routines.tileRoundings(loader.length));
    }

    /** The row's own values give a bound of about half the block's. */
    @Override
    void tighten() {
        errorBound = bound(place, place + 1);
    }

    @Override
    public double definedScore(int plane) {
        return loader.dot(place, table, plane, planes) + weights.bias[plane];
    }
}
