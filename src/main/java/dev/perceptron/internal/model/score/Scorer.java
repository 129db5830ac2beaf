package dev.perceptron.internal.model.score;

import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * Makes every decision about a row: its class, and whether it is a mistake. A decision is taken on estimates if they are further from a tie
 * than they can be wrong, and otherwise on the defined scores, so it never depends on how the estimates were made. For one thread.
 */
public final class Scorer {
    /** Relative to a score, more than the few roundings in double that a comparison of two scores makes. */
    private static final double ROUNDING = 0x1p-50;

    private final Estimates estimates;
    private final int planes;
    private final double[] scores;

    public Scorer(Estimates estimates) {
        this.estimates = estimates;
        planes = estimates.planes();
        scores = new double[planes + Routines.PADDING];
    }

    public int planes() {
        return planes;
    }

    /** Moves to a visit as {@link Estimates#estimate} does, and returns it. */
    public int moveTo(Visits visits, int from) {
        return from < visits.end ? estimates.estimate(visits, from, scores) : from;
    }

    public double definedScore(int plane) {
        return estimates.errorBound() == 0 ? scores[plane] : estimates.definedScore(plane);
    }

    /** Returns a score on the same side of {@code threshold} as the defined one. */
    public double score(int plane, double threshold) {
        return isClear(Math.abs(scores[plane] - threshold)) ? scores[plane] : definedScore(plane);
    }

    /** Returns whether an estimate is further from a threshold than it can be wrong; a NaN is not. */
    private boolean isClear(double distance) {
        if (distance > estimates.errorBound()) {
            return true;
        }
        estimates.tighten();
        return distance > estimates.errorBound();
    }

    /**
     * Returns the row's class: by the sign with one plane, else the first with the highest score. Scores are compared as a model reports
     * them, multiplied by {@code unit}, since that product can round two different sums to one number.
     */
    public int predict(double unit) {
        return planes > 1 ? highest(-1, Double.NEGATIVE_INFINITY, unit) : score(0, 0) >= 0 ? 1 : 0;
    }

    /** Returns the best other plane if {@code own} does not lead it by more than {@code margin}, else -1. */
    public int rival(int own, double margin) {
        double ownScore = scores[own];
        // Hiding the own score saves the search a branch, which would be taken at an unpredictable plane.
        scores[own] = Double.NEGATIVE_INFINITY;
        int rival = highest(own, ownScore - margin - ROUNDING * (Math.abs(ownScore) + margin), 1);
        scores[own] = ownScore;
        if (rival < 0) {
            return -1;
        }
        double lead = ownScore - scores[rival];
        if (!isClear(Math.abs(lead - margin) / 2)) {
            lead = definedScore(own) - definedScore(rival);
        }
        return lead <= margin ? rival : -1;
    }

    /** Returns the first plane with the highest defined score, other than {@code except}; or -1 if all are certain to be under {@code floor}. */
    private int highest(int except, double floor, double unit) {
        double least = floor - 2 * estimates.errorBound();
        int best = -1;
        double top = Double.NEGATIVE_INFINITY;
        double second = Double.NEGATIVE_INFINITY;
        for (int plane = 0; plane < planes; plane++) {
            double score = scores[plane];
            // Few scores reach the second place so far, so this branch predicts well.
            if (!(score < least)) {
                if (Double.isNaN(score)) {
                    return highestDefined(except, score, unit);
                }
                second = score > top ? top : score;
                best = score > top ? plane : best;
                top = score > top ? score : top;
                least = second > least ? second : least;
            }
        }
        if (top < least || isClear((top - second) / 2 - ROUNDING * Math.abs(top))) {
            return best;
        }
        return highestDefined(except, top - 2 * (estimates.errorBound() + ROUNDING * Math.abs(top)), unit);
    }

    /** Compares the defined scores of the planes whose estimates are not under {@code least}. */
    private int highestDefined(int except, double least, double unit) {
        int best = -1;
        double top = 0;
        for (int plane = 0; plane < planes; plane++) {
            if (plane != except && !(scores[plane] < least)) {
                double score = unit * definedScore(plane);
                if (best < 0 || score > top) {
                    top = score;
                    best = plane;
                }
            }
        }
        return best;
    }
}
