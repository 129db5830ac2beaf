package dev.perceptron.internal.rows;

import java.util.function.Consumer;

/** Keeps labelled rows to be read again: a {@link MemoryRowStore} in memory, or a {@link DiskRowStore} on disk. */
public sealed interface RowStore extends RowScan, AutoCloseable permits MemoryRowStore, DiskRowStore {
    /** Appends a row, and may change the buffer's form. */
    void add(Row row);

    /** Reads the rows for the last time, and may free each as it goes. */
    default void drain(Consumer<Row> action) {
        forEach(action);
    }

    @Override
    void close();
}
