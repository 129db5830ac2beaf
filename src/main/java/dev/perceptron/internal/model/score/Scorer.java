package dev.perceptron.internal.model.score;

import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * Decides a row's class, and whether the row is a mistake. It uses the estimates if they are further from a tie than
 * their error bound, and otherwise the defined scores. So no decision depends on how the estimates were computed. For
 * one thread.
 */
public final class Scorer {
    private final Planes estimates;
    private final Routines routines;
    private final int planes;
    private final float[] scores;

    /** The low bits of a score that {@link Routines#topTwo} replaces with the plane's index. */
    private final int indexMask;

    /** Bounds the relative error from replacing those bits, and from rounding a score to a float. */
    private final double relativeSlack;

    private final double[] scratch;

    public Scorer(Planes estimates, Routines routines) {
        scratch = new double[estimates.planes];
        this.estimates = estimates;
        this.routines = routines;
        planes = estimates.planes;
        scores = estimates.scores;
        indexMask = 2 * Integer.highestOneBit(planes) - 1;
        relativeSlack = (indexMask + 2) * 0x1p-23;
    }

    public int planes() {
        return planes;
    }

    /** Moves to a visit as {@link Planes#estimate} does, and returns it. */
    public int moveTo(Visits visits, int from) {
        return from < visits.end ? estimates.estimate(visits, from) : from;
    }

    public double definedScore(int plane) {
        return estimates.definedScore(plane);
    }

    /** Writes the defined scores of all planes to {@code out}, from {@code offset} on. */
    public void definedScores(double[] out, int offset) {
        estimates.definedScores(out, offset);
    }

    /** Returns a score on the same side of {@code threshold} as the defined one. */
    public double score(int plane, double threshold) {
        double score = estimate(plane);
        return exceedsBound(Math.abs(score - threshold) - slack(score)) ? score : definedScore(plane);
    }

    private double estimate(int plane) {
        return estimates.scoreScale * scores[estimates.scoreOffset + plane];
    }

    /** Returns the error of an estimate that {@link Planes#errorBound} does not cover. */
    private double slack(double score) {
        return relativeSlack * Math.abs(score) + Float.MIN_NORMAL;
    }

    /** Returns whether {@code distance} exceeds the error bound, which is tightened if necessary; false for NaN. */
    private boolean exceedsBound(double distance) {
        if (distance > estimates.errorBound) {
            return true;
        }
        estimates.tighten();
        return distance > estimates.errorBound;
    }

    /** Returns whether the estimates prove on which side of {@code margin} the lead {@code score - otherScore} lies. */
    private boolean isLeadClear(double score, double otherScore, double margin) {
        return exceedsBound((Math.abs(score - otherScore - margin) - slack(score) - slack(otherScore)) / 2);
    }

    /**
     * Returns the row's class. With one plane that is 1 if the score is at least 0, else 0. With more it is the first
     * plane with the highest score. Scores are compared as a model reports them, multiplied by {@code unit}, since that
     * product can round two different sums to the same number.
     */
    public int predict(double unit) {
        if (planes > 1) {
            return argmax(topTwo(), -1, unit);
        }
        return score(0, 0) >= 0 ? 1 : 0;
    }

    /**
     * Returns the plane with the highest {@code slope * score + bonus}, or -1 if the estimates are too close to tell.
     * No slope's absolute value may exceed {@code maxAbsSlope}.
     */
    public int clearLeader(double[] slopes, double[] bonuses, double maxAbsSlope) {
        double top = Double.NEGATIVE_INFINITY, second = top, sumAbs = 0;
        int best = -1;
        for (int plane = 0; plane < planes; plane++) {
            double score = estimate(plane), adjusted = slopes[plane] * score + bonuses[plane];
            sumAbs += Math.abs(score);
            if (adjusted > second) {
                second = adjusted > top ? top : adjusted;
                best = adjusted > top ? plane : best;
                top = adjusted > top ? adjusted : top;
            }
        }
        double lead = top - second - 0x1p-30 * (Math.abs(top) + Math.abs(second));
        return exceedsBound(lead / (2 * maxAbsSlope) - 0x1p-23 * sumAbs - Float.MIN_NORMAL) ? best : -1;
    }

    /**
     * Returns the highest-scoring plane other than {@code label}, or -1 if {@code label} leads it by more than
     * {@code margin}.
     */
    public int rival(int label, double margin) {
        float stored = scores[estimates.scoreOffset + label];
        double labelScore = estimate(label);
        scores[estimates.scoreOffset + label] = Float.NEGATIVE_INFINITY;
        long topTwo = topTwo();
        double top = estimate((int) (topTwo >> 32) & indexMask);
        boolean isDecided = isLeadClear(labelScore, top, margin);
        int rival = isDecided && labelScore - top > margin ? -1 : argmax(topTwo, label, 1);
        scores[estimates.scoreOffset + label] = stored;
        return isDecided || definedScore(label) - definedScore(rival) <= margin ? rival : -1;
    }

    private long topTwo() {
        return routines.topTwo(scores, estimates.scoreOffset, planes, indexMask);
    }

    /**
     * Returns the first plane with the highest defined score, other than {@code excluded}. Defined scores are computed
     * only for planes whose estimates are close to the highest.
     */
    private int argmax(long topTwo, int excluded, double unit) {
        int best = (int) (topTwo >> 32) & indexMask;
        double top = estimate(best);
        if (isLeadClear(top, estimate((int) topTwo & indexMask), 0)) {
            return best;
        }
        double cutoff = top - 2 * (estimates.errorBound + slack(top));
        best = -1;
        for (int plane = 0; plane < planes; plane++) {
            if (plane != excluded && !(estimate(plane) < cutoff)) {
                double score = unit * definedScore(plane);
                if (best < 0 || score > top) {
                    top = score;
                    best = plane;
                }
            }
        }
        return best;
    }

    /** Returns a scratch array for the caller, with room for one row's scores. */
    public double[] scratch() {
        return scratch;
    }
}
