package dev.perceptron.rows;

import java.util.function.Consumer;

/** Keeps labelled rows to be read again: a {@link Tape} in memory, or a {@link Spool} on disk. */
public sealed interface RowStore extends RowScan, AutoCloseable permits Tape, Spool {
    /** Appends a row, and may change the buffer's form. */
    void add(Row row);

    /** Reads the rows for the last time, and may free each as it goes. */
    default void drain(Consumer<Row> action) {
        forEach(action);
    }

    @Override
    void close();
}
