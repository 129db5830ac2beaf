package dev.perceptron.internal.model.score;

import dev.perceptron.internal.vector.Visits;

/**
 * The scores of one row at a time on some planes, for one thread. A score is <em>defined</em> as the sum in double, in column order. An
 * estimate may differ from it by up to {@link #errorBound}.
 */
public interface Estimates {
    int planes();

    /**
     * Moves to visit {@code from}, or on past any that are certain to lead by more than the visits' margin, and writes that row's estimates.
     * Returns the visit, or the visits' end if none is left. Taking the visits in turn lets an implementation work ahead.
     */
    int estimate(Visits visits, int from, double[] scores);

    /** Returns the most that an estimate of the current row can be off; 0 if the estimates are the defined scores. */
    default double errorBound() {
        return 0;
    }

    /** Lowers the error bound, if that is cheaper than a defined score. */
    default void tighten() {}

    /** Returns the current row's defined score. It is asked for only while the error bound is not 0. */
    default double definedScore(int plane) {
        throw new IllegalStateException("the estimates are exact");
    }
}
