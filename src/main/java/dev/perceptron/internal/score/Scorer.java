package dev.perceptron.internal.score;

import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * The scores of one row at a time on some planes: what a learning rule needs, whatever the layout. For one thread.
 *
 * <p>Every decision here is that of the <em>defined</em> score, the sum in double in column order. Subclasses may
 * estimate faster, to within {@link #errorBound}; a decision closer than that is taken again on the defined score.
 */
public abstract class Scorer {
    /** The number of planes. */
    protected final int count;

    /** The current row's estimates. */
    protected final double[] scores;

    /** The most that an estimate can be off. */
    protected double errorBound;

    protected Scorer(int count) {
        this.count = count;
        scores = new double[count + Routines.PADDING];
    }

    public final int count() {
        return count;
    }

    /** Makes the row of a visit the current one. Taking the visits in turn lets a scorer work ahead. */
    public abstract void moveTo(Visits visits, int visit);

    public double definedScore(int plane) {
        return scores[plane];
    }

    /** Returns a score on the same side of {@code threshold} as the defined one. */
    public double score(int plane, double threshold) {
        double estimate = scores[plane];
        return isClear(Math.abs(estimate - threshold)) ? estimate : definedScore(plane);
    }

    /** Lowers the error bound, if that is cheaper than a defined score. */
    protected void tighten() {}

    /** Returns whether an estimate is further off a threshold than it can be wrong; a NaN is not. */
    protected final boolean isClear(double distance) {
        if (distance > errorBound) {
            return true;
        }
        tighten();
        return distance > errorBound;
    }

    /**
     * Returns the row's class: by the sign with one plane, else the first with the highest score. Scores are compared as a model
     * reports them, multiplied by {@code unit}, since that product can round two different sums to one number.
     */
    public int predict(double unit) {
        return count > 1 ? highest(-1, unit) : score(0, 0) >= 0 ? 1 : 0;
    }

    /** Returns the best other plane if {@code own} does not lead it by more than {@code margin}, else -1. */
    public int rival(int own, double margin) {
        if (leadsClearly(own, margin)) {
            return -1;
        }
        int rival = highest(own, 1);
        double lead = scores[own] - scores[rival];
        if (!isClear(Math.abs(lead - margin) / 2)) {
            lead = definedScore(own) - definedScore(rival);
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
    private int highest(int except, double unit) {
        int best = highestAsScored(except, unit);
        if (errorBound == 0) {
            return best;
        }
        double top = scores[best];
        boolean contested = false;
        for (int plane = 0; plane < count; plane++) {
            if (plane != best && plane != except && !isClear((top - scores[plane]) / 2)) {
                scores[plane] = definedScore(plane);
                contested = true;
            }
        }
        if (!contested) {
            return best;
        }
        scores[best] = definedScore(best);
        return highestAsScored(except, unit);
    }

    private int highestAsScored(int except, double unit) {
        int best = except == 0 ? 1 : 0;
        double top = unit * scores[best];
        for (int plane = best + 1; plane < count; plane++) {
            if (unit * scores[plane] > top && plane != except) {
                top = unit * scores[plane];
                best = plane;
            }
        }
        return best;
    }
}
