package dev.perceptron.internal.score;

/** A scorer whose planes can move. */
public abstract class LearningScorer extends Scorer {
    /** Starts with {@code count} planes. */
    protected LearningScorer(int count) {
        super(count);
    }

    /** Moves a plane by {@code amount} times the current row, as the change that follows {@code visits} visits. */
    public abstract void add(int plane, float amount, long visits);
}
