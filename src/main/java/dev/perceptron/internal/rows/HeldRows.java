package dev.perceptron.internal.rows;

import java.util.function.Consumer;

/** A store in memory, whose rows can be read in any order, and are laid out in the end. */
public sealed interface HeldRows extends RowStore permits MemoryRowStore, FlatRowStore {
    int count();

    /** Returns the bytes that the rows take. */
    long bytes();

    int label(int row);

    float weight(int row);

    /** Returns a view of the rows so far. */
    RowSource rows(int width);

    /** Lays out {@code finished}, a view of some of these rows in their order, and leaves the store empty. */
    Rows arrange(RowSource finished, int threads);

    @Override
    default void forEach(Consumer<Row> action) {
        rows(0).forEach(action);
    }
}
