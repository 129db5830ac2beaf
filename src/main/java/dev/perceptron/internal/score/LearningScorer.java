package dev.perceptron.internal.score;

/** Scorer that can learn. */
public abstract class LearningScorer extends Scorer {
    /** Starts with {@code count} planes. */
    protected LearningScorer(int count) {
        super(count);
    }

    /** Moves a plane by {@code amount} times a row, as the change that follows {@code visits} visits. */
    public abstract void add(int row, int plane, float amount, long visits);
}
