package dev.perceptron.internal.score;

import dev.perceptron.internal.vector.Routines;

/**
 * Separating planes bound to rows: what a learning rule needs, whatever the layout. For one thread.
 *
 * <p>Every decision here is that of the <em>defined</em> score, the sum in double in column order. Subclasses may
 * estimate faster, to within {@link #errorBound}; a decision closer than that is taken again on the defined score.
 */
public abstract class Scorer {
    /** The number of planes. */
    protected final int count;

    /** The scores of the row last estimated. */
    protected final double[] scores;

    /** The most that an estimate can be off. */
    protected double errorBound;

    /** Starts with {@code count} planes. */
    protected Scorer(int count) {
        this.count = count;
        scores = new double[count + Routines.PADDING];
    }

    /** Returns the number of planes. */
    public final int count() {
        return count;
    }

    /** Estimates a row's score on every plane. The methods that take a row call this first, except {@link #score}. */
    public abstract void estimate(int row);

    /** Returns the defined score of the row last estimated. */
    public double definedScore(int row, int plane) {
        return scores[plane];
    }

    /** Returns, for the row last estimated, a score on the same side of {@code threshold} as the defined one. */
    public final double score(int row, int plane, double threshold) {
        double estimate = scores[plane];
        return isClear(Math.abs(estimate - threshold)) ? estimate : definedScore(row, plane);
    }

    /** Lowers the errorBound, if that is cheaper than a defined score. */
    protected void tighten() {}

    /** Returns whether an estimate is further off a threshold than it can be wrong; a NaN is not. */
    private boolean isClear(double distance) {
        if (distance > errorBound) {
            return true;
        }
        tighten();
        return distance > errorBound;
    }

    /** Returns the class of a row: by the sign with one plane, else by the highest score. */
    public final int predict(int row) {
        estimate(row);
        if (count == 1) {
            return score(row, 0, 0) >= 0 ? 1 : 0;
        }
        return highest(row, -1);
    }

    /** Returns the best other plane if {@code own} does not lead it by more than {@code margin}, else -1. */
    public final int rival(int row, int own, double margin) {
        estimate(row);
        if (leadsClearly(own, margin)) {
            return -1;
        }
        int rival = highest(row, own);
        double lead = scores[own] - scores[rival];
        if (!isClear(Math.abs(lead - margin) / 2)) {
            lead = definedScore(row, own) - definedScore(row, rival);
        }
        return lead <= margin ? rival : -1;
    }

    /** The usual case, kept apart because its branch predicts well and a search for the highest does not. */
    private boolean leadsClearly(int own, double margin) {
        double ownScore = scores[own];
        double needed = margin + 2 * errorBound;
        int close = 0;
        for (int plane = 0; plane < count; plane++) {
            close += ownScore - scores[plane] > needed ? 0 : 1;
        }
        return close == 1;
    }

    /** Returns the first plane with the highest defined score, leaving out {@code except}. */
    private int highest(int row, int except) {
        int best = highestAsScored(except);
        if (errorBound == 0) {
            return best;
        }
        double top = scores[best];
        boolean contested = false;
        for (int plane = 0; plane < count; plane++) {
            if (plane != best && plane != except && !isClear((top - scores[plane]) / 2)) {
                scores[plane] = definedScore(row, plane);
                contested = true;
            }
        }
        if (!contested) {
            return best;
        }
        scores[best] = definedScore(row, best);
        return highestAsScored(except);
    }

    private int highestAsScored(int except) {
        int best = except == 0 ? 1 : 0;
        double top = scores[best];
        for (int plane = best + 1; plane < count; plane++) {
            if (scores[plane] > top && plane != except) {
                top = scores[plane];
                best = plane;
            }
        }
        return best;
    }
}
