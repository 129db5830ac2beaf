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
 *   <li>By measuring each row's {@code Σ |w x|}, in a second pass while the row is in the cache.
 *   <li>For many rows, by overflow, which needs no second pass. The weights are multiplied by a power of two, so that
 *       any product or partial sum above a <em>ceiling</em> becomes infinite, and the sum then never becomes finite
 *       again. A finite estimate thus proves that every step stayed under the ceiling, and was rounded by at most 2⁻²⁴
 *       of it. The first block sets the ceiling. A block that overflows is measured instead, and if several do, the
 *       ceiling is raised.
 * </ul>
 */
final class BlockPlanes extends Planes {
    /** Scaling one plane's weights takes about as long as measuring this many rows. */
    private static final int ROWS_PER_SCALED_PLANE = 8;

    /**
     * The rows estimated at once if there are many, and they can be read in place. This spreads the cost of the calls,
     * and is a multiple of the rows that a tile and a group of dot products take.
     */
    private static final int BATCH_ROWS = Routines.SHARING_VECTORS * BLOCK_ROWS;

    /** The ceiling is raised each time this many blocks have overflowed. */
    private static final int OVERFLOWS_PER_CEILING = 4;

    /** The dot product of these with estimates is 0 if all are finite, and NaN otherwise. */
    private static final float[] ZEROS = new float[1024];

    private final RowSource rows;
    private final Weights weights;
    private final Routines routines;
    private final BlockLoader loader;

    /** The distance between two rows' estimates in {@link #scores}. */
    private final int rowStride;

    private final float[] scratch = new float[Routines.SHARING_VECTORS * Routines.LINE];
    private MeasuredBound measured;
    private Table unscaled;

    /** The weights, scaled so that sums overflow at {@link #ceiling}; null while bounds are measured instead. */
    private @Nullable Table scaled;

    private double ceiling;
    private double ceilingBound;
    private boolean needsCeiling;
    private int overflows;
    private boolean isUnderCeiling;
    private int rowInBlock;

    BlockPlanes(RowSource rows, FixedWeights fixed, Routines routines) {
        super(fixed.weights.planes, rowsAtOnce(rows));
        this.rows = rows;
        weights = fixed.weights;
        this.routines = routines;
        loader = new BlockLoader(rows, rowsAtOnce(rows), routines, 0);
        rowStride = planes == 1 ? 1 : planes + Routines.PADDING;
        read(fixed);
    }

    private static int rowsAtOnce(RowSource rows) {
        return rows instanceof FloatRows && rows.count() >= 16 * BATCH_ROWS ? BATCH_ROWS : BLOCK_ROWS;
    }

    @Override
    public void load() {
        read(new FixedWeights(weights));
    }

    private void read(FixedWeights fixed) {
        measured = new MeasuredBound(weights, loader.slots, routines);
        unscaled = rows instanceof ByteRows ? fixed.packFloats(loader.slots) : fixed.floats();
        scaled = null;
        ceiling = 0;
        needsCeiling = rows.count() > loader.offsets.length + ROWS_PER_SCALED_PLANE * planes;
    }

    @Override
    public int estimate(Visits visits, int visit) {
        rowInBlock = visit == 0 || rowInBlock + 1 == loader.offsets.length ? 0 : rowInBlock + 1;
        if (rowInBlock == 0) {
            estimateBlock(loader.load(visits, visit));
        }
        scoreOffset = rowInBlock * rowStride;
        errorBound = isUnderCeiling ? ceilingBound : measure(rowInBlock);
        return visit;
    }

    private void estimateBlock(int count) {
        if (scaled != null) {
            multiply(scaled, count);
            scoreScale = ceiling * 0x1p-128;
            isUnderCeiling = areFinite(count * rowStride);
            if (isUnderCeiling) {
                return;
            }
            needsCeiling = ++overflows % OVERFLOWS_PER_CEILING == 0;
        }
        multiply(unscaled, count);
        scoreScale = 1;
        isUnderCeiling = false;
        if (needsCeiling) {
            raiseCeiling(count);
        }
    }

    /** With one plane a tile would use only one lane, so the lanes hold columns instead. */
    private void multiply(Table table, int count) {
        long work = (long) count * weights.size();
        if (planes == 1) {
            Arrays.fill(scores, 0, count, table.bias()[0]);
            routines.block(Routine.DOTS, work)
                    .dots(
                            table.values(),
                            0,
                            loader.length,
                            loader.values,
                            loader.offsets,
                            count,
                            scores,
                            scratch,
                            scores);
        } else {
            routines.block(Routine.TILE, work).tile(loader.values, loader.offsets, count, loader.length, table, scores);
        }
    }

    private boolean areFinite(int estimates) {
        float zeroOrNaN = 0;
        for (int from = 0; from < estimates; from += ZEROS.length) {
            int length = Math.min(ZEROS.length, estimates - from);
            zeroOrNaN += routines.dense(Routine.DOT, length).dot(scores, from, ZEROS, 0, length);
        }
        return zeroOrNaN == 0;
    }

    /**
     * Sets the ceiling to a power of two that is well above the block's estimates, and high enough for the scaled
     * weights to fit a float. If the resulting bound is 32 times the measured one or more, the overflow method is
     * abandoned.
     */
    private void raiseCeiling(int count) {
        double highest = Math.max(measured.maxAbsBias, Magnitude.largest(scores, 0, count * rowStride));
        double minimum = Math.max(2 * Math.max(highest, ceiling), Math.max(1, measured.maxAbsWeight()));
        ceiling = Math.scalb(2.0, Math.getExponent(minimum));
        // A step may round both its product and its sum.
        ceilingBound = RoundingBound.of(2 * ceiling, Routines.tileRoundings(weights.width));
        double blockBound = 0;
        for (int r = 0; r < count; r++) {
            blockBound = Math.max(blockBound, measure(r));
        }
        scaled = ceilingBound < 32 * blockBound ? unscaled.scaledBy((float) (0x1p128 / ceiling)) : null;
        needsCeiling = false;
    }

    /** Returns a row's bound. If it is not finite, {@link FloatRows} are checked for invalid values. */
    private double measure(int r) {
        double bound = measured.of(loader.values, loader.offsets[r], loader.length);
        if (!Double.isFinite(bound) && rows instanceof FloatRows floats) {
            floats.check();
        }
        return bound;
    }

    @Override
    void tighten() {
        errorBound = isUnderCeiling ? Math.min(errorBound, measure(rowInBlock)) : errorBound;
    }

    @Override
    public double definedScore(int plane) {
        Panels layout = unscaled.layout();
        return loader.dot(rowInBlock, unscaled.values(), layout.start(plane), layout.stride()) + weights.bias[plane];
    }
}
