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
import org.jspecify.annotations.Nullable;

/**
 * Estimates dense rows a block at a time, so that they share each load of a weight. The error bound comes in one of two ways:
 *
 * <ul>
 *   <li>It is measured, by a second pass over the block while that is in the cache.
 *   <li>For many rows, the weights are multiplied by a power of two, so that any sum past a <em>ceiling</em> overflows. An overflow lasts to the end
 *       of the sum, so a finite estimate proves that every step stayed under the ceiling, and was rounded by at most 2⁻²⁴ of it. The first block
 *       sets the ceiling. A block that overflows is measured instead, and if many do, the ceiling is raised.
 * </ul>
 */
final class BlockPlanes extends Planes {
    /** Copying the weights takes about as long as scoring a hundred rows. */
    static final int MANY_ROWS = 2048;

    /** Each tile flushes the first-level cache, so floats in place are estimated many blocks at a time, and only then decided. */
    private static final int BATCH = 21 * BLOCK_ROWS;

    private static final int OVERFLOWS_PER_CEILING = 4;

    private final RowSource rows;
    private final Weights weights;
    private final Routines routines;
    private final BlockLoader loader;
    private final boolean takesDots;

    /** By slot, the largest weight in size among those of all planes. */
    private final float[] largest;

    /** Where each eighth of the estimates starts, and zeros to multiply them with, which shows an overflow as a NaN. */
    private final int[] starts = new int[BLOCK_ROWS];

    private final float[] zeros;
    private Table plain;
    private double largestBias;

    /** The weights that overflow at {@link #ceiling}, if there is one. */
    private @Nullable Table scaled;

    private double ceiling;
    private double ceilingBound;
    private boolean awaitsCeiling;
    private int overflows;
    private double blockBound;
    private int place;

    BlockPlanes(RowSource rows, Weights weights, Routines routines) {
        super(weights.planes, rowsAtOnce(rows, weights));
        this.rows = rows;
        this.weights = weights;
        this.routines = routines;
        loader = new BlockLoader(rows, rowsAtOnce(rows, weights), routines, 0);
        takesDots = planes == 1 && weights.width >= ColumnMajorPlanes.WIDE; // a tile would use only one lane
        largest = new float[weights.width];
        zeros = new float[(scores.length / BLOCK_ROWS) & -Routines.LINE]; // leaves out only padding

        Arrays.setAll(starts, r -> r * scores.length / BLOCK_ROWS);
        plain = loaded();
    }

    private static int rowsAtOnce(RowSource rows, Weights weights) {
        return rows instanceof FloatRows && rows.count() >= MANY_ROWS && weights.planes > 1 && weights.planes <= 128
                ? BATCH
                : BLOCK_ROWS;
    }

    @Override
    public void load() {
        plain = loaded();
    }

    private Table loaded() {
        for (int column = 0; column < weights.width; column++) {
            largest[loader.slots[column]] = Magnitude.largest(weights.values, column * planes, planes);
        }
        largestBias = Arrays.stream(weights.bias).map(Math::abs).max().orElse(0);
        scaled = null;
        ceiling = 0;
        awaitsCeiling = rows.count() >= MANY_ROWS
                && !(rows instanceof ByteRows); // unpacking brings those into the cache anyway
        return tableTimes(1);
    }

    /** Returns the weights in place if they need no change. */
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
        return new Table(values, planes, bias);
    }

    @Override
    public int estimate(Visits visits, int visit) {
        place = visit == 0 || place + 1 == loader.offsets.length ? 0 : place + 1;
        if (place == 0) {
            int count = loader.load(visits, visit);
            if (scaled == null || !staysUnderCeiling(scaled, count)) {
                estimateAndMeasure(count);
            }
        }
        first = place * (planes + Routines.PADDING);
        errorBound = blockBound;
        return visit;
    }

    private boolean staysUnderCeiling(Table table, int count) {
        tile(table, count);
        factor = ceiling * 0x1p-128;
        blockBound = ceilingBound;
        if (routines.block(Routine.ABS_DOT, 4L * scores.length)
                        .absDot(scores, starts, 0, BLOCK_ROWS, zeros.length, zeros, 0)
                == 0) {
            return true;
        }
        awaitsCeiling = ++overflows % OVERFLOWS_PER_CEILING == 0;
        return false;
    }

    private void estimateAndMeasure(int count) {
        factor = 1;
        if (takesDots) {
            blockBound = bound(absDot(0, count)); // first, because it fetches all rows at once
            for (int r = 0; r < count; r++) {
                scores[starts[r]] = routines.dense(Routine.DOT, loader.length)
                                .dot(loader.values, loader.offsets[r], plain.values(), 0, loader.length)
                        + plain.bias()[0];
            }
            return;
        }
        tile(plain, count);
        blockBound = 0;
        for (int r = 0; r < count; r += BLOCK_ROWS) {
            blockBound = Math.max(blockBound, bound(absDot(r, Math.min(count, r + BLOCK_ROWS))));
        }
        if (awaitsCeiling) {
            raiseCeiling(Magnitude.largest(scores, 0, count * (planes + Routines.PADDING)));
        }
    }

    private void tile(Table table, int count) {
        routines.block(Routine.TILE, (long) count * weights.size())
                .tile(loader.values, loader.offsets, count, loader.length, table, scores);
    }

    /**
     * Takes a power of two well over the block's estimates, and high enough for the scaled weights to fit a float. There is no ceiling from now on if
     * its bound would be much worse than the measured one.
     */
    private void raiseCeiling(float largestEstimate) {
        double highest = Math.max(largestBias, largestEstimate);
        double least = Math.max(
                Math.max(2 * highest, 2 * ceiling), Math.max(1, Magnitude.largest(largest, 0, largest.length)));
        ceiling = Math.scalb(2.0, Math.getExponent(least));
        ceilingBound = bound(2 * ceiling); // a step may round its product and its sum
        scaled = ceilingBound < 32 * blockBound ? tableTimes((float) (0x1p128 / ceiling)) : null;
        awaitsCeiling = false;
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

    /** The row's own values may give a lower bound than the block's. */
    @Override
    void tighten() {
        errorBound = Math.min(errorBound, bound(absDot(place, place + 1)));
    }

    @Override
    public double definedScore(int plane) {
        return loader.dot(place, plain.values(), plane, planes) + weights.bias[plane];
    }
}
