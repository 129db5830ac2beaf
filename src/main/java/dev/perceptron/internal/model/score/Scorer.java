package dev.perceptron.internal.model.score;

import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * Makes every decision about a row: its class, and whether it is a mistake. A decision is taken on estimates if they are further from a tie
 * than they can be wrong, and otherwise on the defined scores, so it never depends on how the estimates were made. For one thread.
 */
public final class Scorer {
    private final Planes estimates;
    private final Routines routines;
    private final int planes;
    private final float[] scores;

    /** The low bits of a score that the search for the highest replaces with its plane. */
    private final int mask;

    /** Relative to a score, more than it can lose to that search and to its rounding to a float. */
    private final double rounding;

    private final double[] spare;

    public Scorer(Planes estimates, Routines routines) {
        spare = new double[estimates.planes];
        this.estimates = estimates;
        this.routines = routines;
        planes = estimates.planes;
        scores = estimates.scores;
        mask = 2 * Integer.highestOneBit(planes) - 1;
        rounding = (mask + 2) * 0x1p-23;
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

    /** Returns a score on the same side of {@code threshold} as the defined one. */
    public double score(int plane, double threshold) {
        double score = estimate(plane);
        return isClear(Math.abs(score - threshold) - slack(score)) ? score : definedScore(plane);
    }

    private double estimate(int plane) {
        return estimates.factor * scores[estimates.first + plane];
    }

    private double slack(double score) {
        return rounding * Math.abs(score) + Float.MIN_NORMAL;
    }

    /** Returns whether an estimate is further from a threshold than it can be wrong; a NaN is not. */
    private boolean isClear(double distance) {
        if (distance > estimates.errorBound) {
            return true;
        }
        estimates.tighten();
        return distance > estimates.errorBound;
    }

    /** Returns whether it is clear on which side of {@code margin} the lead of one estimate over another lies. */
    private boolean isClear(double score, double other, double margin) {
        return isClear((Math.abs(score - other - margin) - slack(score) - slack(other)) / 2);
    }

    /**
     * Returns the row's class: by the sign with one plane, else the first with the highest score. Scores are compared as a model reports
     * them, multiplied by {@code unit}, since that product can round two different sums to one number.
     */
    public int predict(double unit) {
        return planes > 1 ? highest(topTwo(), -1, unit) : score(0, 0) >= 0 ? 1 : 0;
    }

    /** Returns the plane with the highest {@code slope * score + bonus}, or -1 if the estimates leave a doubt. No slope is larger in size than {@code steepest}. */
    public int clearLeader(double[] slopes, double[] bonuses, double steepest) {
        double top = Double.NEGATIVE_INFINITY, second = top, sizes = 0;
        int best = -1;
        for (int plane = 0; plane < planes; plane++) {
            double score = estimate(plane), merit = slopes[plane] * score + bonuses[plane];
            sizes += Math.abs(score);
            if (merit > second) {
                second = merit > top ? top : merit;
                best = merit > top ? plane : best;
                top = merit > top ? merit : top;
            }
        }
        double lead = top - second - 0x1p-30 * (Math.abs(top) + Math.abs(second));
        return isClear(lead / (2 * steepest) - 0x1p-23 * sizes - Float.MIN_NORMAL) ? best : -1;
    }

    /** Returns the best other plane if {@code own} does not lead it by more than {@code margin}, else -1. */
    public int rival(int own, double margin) {
        float stored = scores[estimates.first + own];
        double ownScore = estimate(own);
        scores[estimates.first + own] = Float.NEGATIVE_INFINITY;
        long topTwo = topTwo();
        double top = estimate((int) (topTwo >> 32) & mask);
        boolean isClear = isClear(ownScore, top, margin);
        int rival = isClear && ownScore - top > margin ? -1 : highest(topTwo, own, 1);
        scores[estimates.first + own] = stored;
        return isClear || definedScore(own) - definedScore(rival) <= margin ? rival : -1;
    }

    private long topTwo() {
        return routines.topTwo(scores, estimates.first, planes, mask);
    }

    /** Returns the first plane with the highest defined score, other than {@code except}. Only those whose estimates come close are asked for it. */
    private int highest(long topTwo, int except, double unit) {
        int best = (int) (topTwo >> 32) & mask;
        double top = estimate(best);
        if (isClear(top, estimate((int) topTwo & mask), 0)) {
            return best;
        }
        double least = top - 2 * (estimates.errorBound + slack(top));
        best = -1;
        for (int plane = 0; plane < planes; plane++) {
            if (plane != except && !(estimate(plane) < least)) {
                double score = unit * definedScore(plane);
                if (best < 0 || score > top) {
                    top = score;
                    best = plane;
                }
            }
        }
        return best;
    }

    /** Returns an array with room for one row's scores, for the caller's use. */
    public double[] spare() {
        return spare;
    }
}
