package dev.perceptron.internal.rows;

/** Keeps labelled rows to be read again, in memory or on disk. */
public sealed interface RowStore extends RowScan, AutoCloseable permits HeldRows, DiskRowStore {
    /** Appends a row, and may change the buffer's form. */
    void add(Row row);

    @Override
    void close();
}
