package dev.perceptron.internal.score;

import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.Block;
import dev.perceptron.internal.vector.BlockRoutines;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Estimates a block of dense rows against all planes at once. When a plane moves, its estimates for the rest of the block
 * are made again, so training stays exactly the online rule.
 *
 * <p>Most decisions need only a row's <em>leader</em>, the plane with the highest estimate, and a <em>ceiling</em> over all
 * others. The rest go the long way, over every plane.
 */
final class BlockScorer extends PlaneMajorScorer {
    private static final int ROWS = Block.ROWS;

    /** This many planes stay in the first-level cache from block to block; a short block then stays there too. */
    private static final int FEW_PLANES = 16;

    private final RowSource rows;

    /** By plane and row, without the bias. */
    private final float[] dots;

    private final float[] roundedBias;
    private final int planeMask;
    private final double errorPerAbsDot;
    private double largestBias;

    private final int[] keys = new int[2 * ROWS];
    private final int[] leaders = new int[ROWS];
    private final double[] ceilings = new double[ROWS];

    /** For each row, the plane that is left out of the leaders and ceilings, or -1. */
    private final int[] leftOut = new int[ROWS];

    private final float[] leftOutDots = new float[ROWS];
    private boolean isRanked;
    private boolean hasMovedSinceRanking;
    private boolean hasScores;
    private @Nullable Visits visits;
    private int firstVisit;
    private int place;

    BlockScorer(
            RowSource rows, PlaneMajorWeights weights, @Nullable RoundingBound bound, Routines routines, int visits) {
        super(
                weights,
                bound,
                routines,
                new BlockLoader(
                        rows, weights.stride, ROWS, routines, (double) visits * weights.planes * weights.stride));
        this.rows = rows;
        dots = new float[count * ROWS];
        roundedBias = new float[count];
        for (int plane = 0; plane < count; plane++) {
            roundedBias[plane] = (float) weights.bias[plane];
            largestBias = Math.max(largestBias, Math.abs(weights.bias[plane]));
        }
        planeMask = 2 * Integer.highestOneBit(count) - 1;
        errorPerAbsDot = RoundingBound.errorPerAbsDot(weights.stride, routines);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void moveTo(Visits next, int visit) {
        if (next != visits || visit <= firstVisit + place || visit >= firstVisit + block.count) {
            visits = next;
            firstVisit = visit;
            estimateBlock(next);
        }
        place = visit - firstVisit;
        hasScores = false;
    }

    private void estimateBlock(Visits next) {
        loader.load(
                next.order,
                firstVisit,
                Math.min(
                        count > 1 && count <= FEW_PLANES && weights.stride > 256 ? Block.SHARING : ROWS,
                        next.end - firstVisit));
        routines.block().dots(block, 0, weights.values, weights.start(0), weights.stride, count, dots, 0);
        isRanked = false;
        if (bound == null) {
            // The block is in the cache now, so this bound costs no second read from memory.
            float absDot = 0;
            for (int row = 0; row < block.count; row += Block.SHARING) {
                absDot = Math.max(absDot, routines.block().absDots(block, row, weights.values, weights.largest()));
            }
            errorBound = RoundingBound.of(absDot + largestBias, errorPerAbsDot, weights.stride);
            if (!Float.isFinite(absDot) && rows instanceof FloatRows floats) {
                floats.peaks(1); // refuses a value that is not finite
            }
        }
    }

    @Override
    int place() {
        return place;
    }

    private double estimate(int plane, int r) {
        return dots[plane * ROWS + r] + weights.bias[plane];
    }

    private void fillScores() {
        for (int plane = 0; plane < count && !hasScores; plane++) {
            scores[plane] = estimate(plane, place);
        }
        hasScores = true;
    }

    @Override
    public double score(int plane, double threshold) {
        scores[plane] = estimate(plane, place);
        return super.score(plane, threshold);
    }

    @Override
    public int predict(double unit) {
        if (count > 1 && hasClearLeader(-1)) {
            return leaders[place];
        }
        fillScores();
        return super.predict(unit);
    }

    @Override
    public int rival(int own, double margin) {
        rank(own);
        double ownScore = estimate(own, place);
        double lead = ownScore - estimate(leaders[place], place);
        if (lead - margin > 2 * errorBound && ownScore - ceilings[place] - margin > 2 * errorBound) {
            return -1;
        } else if (hasClearLeader(own) && isClear((margin - ownScore + estimate(leaders[place], place)) / 2)) {
            return leaders[place];
        }
        fillScores();
        return super.rival(own, margin);
    }

    private boolean hasClearLeader(int except) {
        rank(except);
        if (isClear((estimate(leaders[place], place) - ceilings[place]) / 2)) {
            return true;
        }
        isRanked = !hasMovedSinceRanking;
        return hasMovedSinceRanking && hasClearLeader(except);
    }

    /** Finds the leaders and ceilings, without each row's own class unless {@code except} is -1. */
    private void rank(int except) {
        if (isRanked && leftOut[place] == except) {
            return;
        }
        Visits known = Objects.requireNonNull(visits);
        Arrays.fill(leftOut, -1);
        for (int r = place; r < block.count && except >= 0; r++) {
            leftOut[r] = r == place ? except : known.labels[known.order[firstVisit + r]];
            leftOutDots[r] = dots[leftOut[r] * ROWS + r];
            dots[leftOut[r] * ROWS + r] = -Float.MAX_VALUE / 2;
        }
        routines.block().topTwo(dots, roundedBias, count, planeMask, keys);
        for (int r = place; r < block.count; r++) {
            leaders[r] = keys[r] & planeMask;
            ceilings[r] = Float.intBitsToFloat(BlockRoutines.ordered(keys[ROWS + r] | planeMask));
            if (except >= 0) {
                dots[leftOut[r] * ROWS + r] = leftOutDots[r];
            }
        }
        isRanked = true;
        hasMovedSinceRanking = false;
    }

    @Override
    public void add(int plane, float amount, long visitsBefore) {
        super.add(plane, amount, visitsBefore);
        roundedBias[plane] = (float) weights.bias[plane];
        if (place + 1 < block.count) {
            routines.block().dots(block, place + 1, weights.values, weights.start(plane), 0, 1, dots, plane * ROWS);
        }
        // Counted as one of the others, a plane that has overtaken the leader leaves it in doubt, to be ranked anew.
        for (int r = place + 1; r < block.count && isRanked; r++) {
            double moved = estimate(plane, r);
            if (!(moved <= ceilings[r]) && plane != leaders[r] && plane != leftOut[r]) {
                ceilings[r] = moved;
            }
        }
        hasMovedSinceRanking = true;
    }
}
