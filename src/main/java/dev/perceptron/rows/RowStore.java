package dev.perceptron.rows;

/** Keeps labelled rows to be read again: a {@link Tape} in memory, or a {@link Spool} on disk. */
public sealed interface RowStore extends RowScan, AutoCloseable permits Tape, Spool {
    /** Appends a row, and may change the buffer's form. */
    void add(Row row);

    @Override
    void close();
}
