package dev.perceptron.internal.train;

import dev.perceptron.data.Layout;
import java.util.function.Consumer;

/** The training rows, a window at a time. In memory and on disk they come in the same order. */
public sealed interface EpochSource permits MemoryEpochSource, DiskEpochSource {
    int count();

    Layout layout();

    /** Returns about how many values a pass reads. */
    double stored();

    /** Hands over every row once, in the data's order. */
    void inOrder(Consumer<RowWindow> action);

    /** Hands over every row once, in the random order of an epoch. */
    void shuffled(long seed, int epoch, Consumer<RowWindow> action);

    /** Does the one or the other. */
    default void visit(boolean shuffles, long seed, int epoch, Consumer<RowWindow> action) {
        if (shuffles) {
            shuffled(seed, epoch, action);
        } else {
            inOrder(action);
        }
    }
}
