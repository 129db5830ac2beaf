package dev.perceptron.internal.rows;

/** Keeps labelled rows to be read again: a {@link MemoryRowStore} in memory, or a {@link DiskRowStore} on disk. */
public sealed interface RowStore extends RowScan, AutoCloseable permits MemoryRowStore, DiskRowStore {
    /** Appends a row, and may change the buffer's form. */
    void add(Row row);

    @Override
    void close();
}
