package dev.perceptron.internal.model.score;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

import dev.perceptron.internal.rows.BlockLoader;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.Panels;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Table;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Fixed planes that estimate dense rows a block at a time, so that the rows share each load of a weight. The error
 * bound is found in one of two ways:
 *
 * <ul>
 *   <li>By measuring {@code Σ |w x|}, in a second pass over the block while it is in the cache.
 *   <li>For many rows, by overflow, which needs no second pass. The weights are multiplied by a power of two, so that
 *       any product or partial sum above a <em>ceiling</em> becomes infinite, and the sum then never becomes finite
 *       again. A finite estimate thus proves that every step stayed under the ceiling, and was rounded by at most 2⁻²⁴
 *       of it. The first block sets the ceiling. A block that overflows is measured instead, and if several do, the
 *       ceiling is raised.
 * </ul>
 */
final class BlockPlanes extends Planes {
    /**
     * The fewest rows for which the overflow method is used. It needs a scaled copy of the weights, which takes about
     * as long as scoring a hundred rows.
     */
    private static final int MANY_ROWS = 2048;

    /**
     * The rows estimated at once when many {@link FloatRows} are scored. Each tile flushes the L1 cache, so it is
     * faster to estimate many blocks before deciding any row.
     */
    private static final int BATCH_ROWS = 21 * BLOCK_ROWS;

    /** The ceiling is raised each time this many blocks have overflowed. */
    private static final int OVERFLOWS_PER_CEILING = 4;

    private final RowSource rows;
    private final Weights weights;

    private final Routines routines;
    private final BlockLoader loader;
    private final boolean usesDotProducts;

    /** For each slot, the largest absolute weight in any plane. */
    private final float[] maxAbsWeights;

    /**
     * The offsets of eight equal parts of {@link #scores}. To detect an overflow, {@code absDot} multiplies each part
     * with {@link #zeros}, which gives NaN if any estimate is not finite.
     */
    private final int[] partOffsets = new int[BLOCK_ROWS];

    private final float[] zeros;
    private FixedWeights fixed;
    private Table unscaled;
    private double maxAbsBias;

    /** The weights, scaled so that sums overflow at {@link #ceiling}; null while bounds are measured instead. */
    private @Nullable Table scaled;

    private double ceiling;
    private double ceilingBound;
    private boolean needsCeiling;
    private int overflows;
    private double blockBound;
    private int rowInBlock;

    BlockPlanes(RowSource rows, FixedWeights fixed, Routines routines) {
        super(fixed.weights.planes, rowsAtOnce(rows, fixed.weights));
        this.rows = rows;
        this.fixed = fixed;
        weights = fixed.weights;
        this.routines = routines;
        loader = new BlockLoader(rows, rowsAtOnce(rows, weights), routines, 0);
        usesDotProducts = planes == 1 && weights.width >= ColumnMajorPlanes.WIDE; // a tile would use only one lane
        maxAbsWeights = new float[weights.width];
        zeros = new float[(scores.length / BLOCK_ROWS) & -Routines.LINE]; // leaves out only padding
        Arrays.setAll(partOffsets, r -> r * scores.length / BLOCK_ROWS);
        unscaled = readWeights();
    }

    private static int rowsAtOnce(RowSource rows, Weights weights) {
        return rows instanceof FloatRows && rows.count() >= MANY_ROWS && weights.planes > 1 && weights.planes <= 128
                ? BATCH_ROWS
                : BLOCK_ROWS;
    }

    @Override
    public void load() {
        fixed = new FixedWeights(weights);
        unscaled = readWeights();
    }

    private Table readWeights() {
        for (int column = 0; column < weights.width; column++) {
            maxAbsWeights[loader.slots[column]] = Magnitude.largest(weights.values, column * planes, planes);
        }
        maxAbsBias = Arrays.stream(weights.bias).map(Math::abs).max().orElse(0);
        scaled = null;
        ceiling = 0;
        // Unpacking puts a block of packed rows in the cache, so measuring their bound is cheap.
        needsCeiling = rows.count() >= MANY_ROWS && !(rows instanceof ByteRows);
        if (usesDotProducts) { // these read the one plane in place
            return new Table(new Panels(1, weights.width, 1), weights.values, new float[] {(float) weights.bias[0]});
        }
        return rows instanceof ByteRows ? fixed.newTable(loader.slots, 1) : fixed.floats();
    }

    @Override
    public int estimate(Visits visits, int visit) {
        rowInBlock = visit == 0 || rowInBlock + 1 == loader.offsets.length ? 0 : rowInBlock + 1;
        if (rowInBlock == 0) {
            int count = loader.load(visits, visit);
            if (scaled == null || !staysUnderCeiling(scaled, count)) {
                estimateAndMeasure(count);
            }
        }
        scoreOffset = rowInBlock * (planes + Routines.PADDING);
        errorBound = blockBound;
        return visit;
    }

    /** Estimates the block with the scaled weights, and returns whether no estimate overflowed. */
    private boolean staysUnderCeiling(Table table, int count) {
        tile(table, count);
        scoreScale = ceiling * 0x1p-128;
        blockBound = ceilingBound;
        float zeroOrNaN = routines.block(Routine.BLOCK_ABS_DOT, 4L * scores.length)
                .absDot(scores, partOffsets, 0, BLOCK_ROWS, zeros.length, zeros, 0);
        if (zeroOrNaN == 0) {
            return true;
        }
        needsCeiling = ++overflows % OVERFLOWS_PER_CEILING == 0;
        return false;
    }

    /** Estimates the block with the unscaled weights, and measures its error bound. */
    private void estimateAndMeasure(int count) {
        scoreScale = 1;
        if (usesDotProducts) {
            // The bound comes first, because its pass fetches all rows from memory in parallel.
            blockBound = bound(absDot(0, count));
            for (int r = 0; r < count; r++) {
                scores[partOffsets[r]] = routines.dense(Routine.DOT, loader.length)
                                .dot(loader.values, loader.offsets[r], unscaled.values(), 0, loader.length)
                        + unscaled.bias()[0];
            }
            return;
        }
        tile(unscaled, count);
        blockBound = 0;
        for (int r = 0; r < count; r += BLOCK_ROWS) {
            blockBound = Math.max(blockBound, bound(absDot(r, Math.min(count, r + BLOCK_ROWS))));
        }
        if (needsCeiling) {
            raiseCeiling(Magnitude.largest(scores, 0, count * (planes + Routines.PADDING)));
        }
    }

    private void tile(Table table, int count) {
        routines.block(Routine.TILE, (long) count * weights.size())
                .tile(loader.values, loader.offsets, count, loader.length, table, scores);
    }

    /**
     * Sets the ceiling to a power of two that is well above the block's estimates, and high enough for the scaled
     * weights to fit a float. If the resulting bound is 32 times the measured one or more, the overflow method is
     * abandoned.
     */
    private void raiseCeiling(float largestEstimate) {
        double highest = Math.max(maxAbsBias, largestEstimate);
        double minimum = Math.max(
                Math.max(2 * highest, 2 * ceiling),
                Math.max(1, Magnitude.largest(maxAbsWeights, 0, maxAbsWeights.length)));
        ceiling = Math.scalb(2.0, Math.getExponent(minimum));
        ceilingBound = bound(2 * ceiling); // a step may round its product and its sum
        scaled = ceilingBound < 32 * blockBound ? fixed.newTable(loader.slots, (float) (0x1p128 / ceiling)) : null;
        needsCeiling = false;
    }

    /**
     * Returns a bound on {@code Σ |w x| + |b|} for the block's rows {@code [from, to)}. If it is not finite,
     * {@link FloatRows} are checked for invalid values.
     */
    private double absDot(int from, int to) {
        float absDot = routines.block(Routine.BLOCK_ABS_DOT, (long) (to - from) * loader.length)
                .absDot(loader.values, loader.offsets, from, to, loader.length, maxAbsWeights, 0);
        if (!Float.isFinite(absDot) && rows instanceof FloatRows floats) {
            floats.check();
        }
        return absDot + maxAbsBias;
    }

    private double bound(double absDot) {
        return RoundingBound.of(absDot, Routines.tileRoundings(loader.length));
    }

    /** Measures the bound of the current row alone, which may be lower than the block's. */
    @Override
    void tighten() {
        errorBound = Math.min(errorBound, bound(absDot(rowInBlock, rowInBlock + 1)));
    }

    @Override
    public double definedScore(int plane) {
        return loader.dot(
                        rowInBlock,
                        unscaled.values(),
                        unscaled.layout().start(plane),
                        unscaled.layout().stride())
                + weights.bias[plane];
    }
}
