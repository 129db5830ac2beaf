package dev.perceptron.internal.score;

import dev.perceptron.internal.features.UpdateScale;

/** What a learning scorer changes, and how a row becomes an update. */
public record Trainable(Weights weights, UpdateSums sums, UpdateScale scale) {
    /** Returns weights that only predict. */
    public static Trainable fixed(Weights weights) {
        return new Trainable(weights, UpdateSums.NONE, UpdateScale.UNIT);
    }

    /** Returns a copy of some weights to train, with sums that start at zero if it {@code keepsSums}. */
    public static Trainable copyOf(Weights weights, boolean keepsSums, UpdateScale scale) {
        return new Trainable(
                weights.copy(), keepsSums ? new UpdateSums(weights.planes, weights.width) : UpdateSums.NONE, scale);
    }
}
