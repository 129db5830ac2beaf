package dev.perceptron.internal.score;

import dev.perceptron.internal.vector.Visits;

/** A scorer on {@link Weights}, arranged to suit the rows' layout. */
public abstract sealed class LinearScorer extends LearningScorer permits PlaneMajorScorer, ColumnMajorScorer {
    LinearScorer(int planes) {
        super(planes);
    }

    /**
     * Moves to the first visit from {@code from} on that may be a mistake under a margin, and returns it, or the visits'
     * end. It is always right to stop at once.
     */
    public int skipClear(Visits visits, int from, double margin) {
        if (from < visits.end) {
            moveTo(visits, from);
        }
        return from;
    }

    /** Adds {@code amount} times the current row's update to a plane's sums, and leaves its weights alone. */
    public abstract void addToSums(int plane, double amount);

    /** Brings the weights and sums that the scorer was made from up to date. */
    public abstract void flush();
}
