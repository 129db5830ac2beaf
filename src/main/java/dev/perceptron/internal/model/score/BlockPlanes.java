package dev.perceptron.internal.model.score;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

import dev.perceptron.internal.rows.BlockLoader;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Table;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;

/**
 * Estimates dense rows a block at a time, so that they share each load of a weight. The error bound comes in one of two ways:
 *
 * <ul>
 *   <li>It is measured, by a second pass over the block while that is in the cache.
 *   <li>For many rows, the weights are multiplied by a power of two, so that any sum past a <em>ceiling</em> overflows. An overflow lasts to the end
 *       of the sum, so a finite estimate proves that every step stayed under the ceiling, and was rounded by at most 2⁻²⁴ of it. The first block
 *       sets the ceiling. If a later one overflows, the bounds are measured from then on.
 * </ul>
 */
final class BlockPlanes extends Planes {
    /** Copying the weights takes about as long as scoring a hundred rows. */
    private static final int MANY_ROWS = 2048;

    private final RowSource rows;
    private final Weights weights;
    private final Routines routines;
    private final BlockLoader loader;
    private final boolean takesDots;

    /** By slot, the largest weight in size among those of all planes. */
    private final float[] largest;

    /** Where each row's estimates start, and zeros to multiply them with, which shows an overflow as a NaN. */
    private final int[] starts = new int[BLOCK_ROWS];

    private final float[] zeros;

    private Table table;
    private double largestBias;
    private boolean awaitsCeiling;
    private double blockBound;
    private int place;

    BlockPlanes(RowSource rows, Weights weights, Routines routines) {
        super(weights.planes, BLOCK_ROWS);
        this.rows = rows;
        this.weights = weights;
        this.routines = routines;
        loader = new BlockLoader(rows, BLOCK_ROWS, routines, 0);
        takesDots = planes == 1 && weights.width >= ColumnMajorPlanes.WIDE; // a tile would use only one lane
        largest = new float[weights.width];
        zeros = new float[Routines.whole(planes)];
        Arrays.setAll(starts, r -> r * scores.length / BLOCK_ROWS);
        table = loaded();
    }

    @Override
    public void load() {
        table = loaded();
    }

    private Table loaded() {
        largestBias = Arrays.stream(weights.bias).map(Math::abs).max().orElse(0);
        for (int column = 0; column < weights.width; column++) {
            largest[loader.slots[column]] = Magnitude.largest(weights.values, column * planes, planes);
        }
        awaitsCeiling = !takesDots && rows.count() >= MANY_ROWS;
        return tableTimes(1);
    }

    /** Returns the weights in place if they need no change.  */
    private Table tableTimes(float scale) {
        float[] bias = new float[planes + Routines.PADDING];
        for (int plane = 0; plane < planes; plane++) {
            bias[plane] = (float) weights.bias[plane] * scale;
        }
        boolean isCopy = scale != 1 || rows instanceof ByteRows;
        float[] values = isCopy ? new float[weights.values.length] : weights.values;
        for (int column = 0; isCopy && column < weights.width; column++) {
            for (int plane = 0, at = loader.slots[column] * planes; plane < planes; plane++) {
                values[at + plane] = weights.values[column * planes + plane] * scale;
            }
        }
        factor = 1.0 / scale;
        return new Table(values, planes, bias);
    }

    @Override
    public int estimate(Visits visits, int visit) {
        place = visit % BLOCK_ROWS;
        if (place == 0) {
            estimateBlock(loader.load(visits, visit));
        }
        first = starts[place];
        errorBound = blockBound;
        return visit;
    }

    private void estimateBlock(int count) {
        if (takesDots) {
            blockBound = bound(absDot(0, count)); // first, because it fetches all rows at once
            for (int r = 0; r < count; r++) {
                scores[starts[r]] = routines.dense(Routine.DOT, loader.length)
                                .dot(loader.values, loader.offsets[r], table.values(), 0, loader.length)
                        + table.bias()[0];
            }
            return;
        }
        routines.block(Routine.TILE, (long) count * weights.size())
                .tile(loader.values, loader.offsets, count, loader.length, table, scores);
        if (factor == 1) {
            double absDot = absDot(0, count);
            blockBound = bound(absDot);
            if (awaitsCeiling) {
                setCeiling(absDot);
                estimateBlock(count);
            }
        } else if (routines.block(Routine.ABS_DOT, count * 4L * zeros.length)
                        .absDot(scores, starts, 0, count, zeros.length, zeros, 0)
                == 0) {
            blockBound = bound(2 * 0x1p128 * factor); // a step may round its product and its sum
        } else {
            table = tableTimes(1);
            estimateBlock(count);
        }
    }

    /** Takes a power of two over twice the block's sum, unless that is so low that a weight or the factor would not fit a float. */
    private void setCeiling(double absDot) {
        awaitsCeiling = false;
        int exponent = Math.max(
                Math.getExponent(absDot) + 2,
                2 + Math.max(0, Math.getExponent(Magnitude.largest(largest, 0, largest.length))));
        if (exponent < 90 && exponent <= Math.getExponent(absDot) + 5) {
            table = tableTimes(Math.scalb(1f, 128 - exponent));
        }
    }

    /** Bounds {@code Σ |w x| + |b|} for some of the block's rows. That also shows a value that is not finite. */
    private double absDot(int from, int to) {
        float absDot = routines.block(Routine.ABS_DOT, (long) (to - from) * loader.length)
                .absDot(loader.values, loader.offsets, from, to, loader.length, largest, 0);
        if (!Float.isFinite(absDot) && rows instanceof FloatRows floats) {
            floats.check();
        }
        return absDot + largestBias;
    }

    private double bound(double absDot) {
        return RoundingBound.of(absDot, Routines.tileRoundings(loader.length));
    }

    /** The row's own values give a lower bound than the block's. */
    @Override
    void tighten() {
        errorBound = bound(absDot(place, place + 1));
    }

    /** Multiplying by a power of two changes no bit of a sum in double. */
    @Override
    public double definedScore(int plane) {
        return loader.dot(place, table.values(), plane, planes) * factor + weights.bias[plane];
    }
}
