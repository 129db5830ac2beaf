package dev.perceptron.learn;

import dev.perceptron.rows.Layout;
import java.util.function.Consumer;

/** The training rows, block by block. */
sealed interface Feed permits MemoryFeed, SpoolFeed {
    int count();

    Layout layout();

    /** Returns about how many values a pass reads. */
    double stored();

    /** Hands over every row once, in the data's order. */
    void inOrder(Consumer<Block> action);

    /** Hands over every row once, in an order that depends on {@code key}. */
    void shuffled(long key, Consumer<Block> action);

    /** Hands over every row once, in the order of epoch {@code number}. */
    default void epoch(Options options, int number, Consumer<Block> action) {
        if (options.shuffles()) {
            shuffled(RowOrder.random(options.seed(), number), action);
        } else {
            inOrder(action);
        }
    }
}
