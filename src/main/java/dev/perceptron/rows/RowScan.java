package dev.perceptron.rows;

import java.util.function.Consumer;

/** Rows that can be read from first to last, any number of times. */
public interface RowScan {
    /** Hands each row to {@code action}, in a buffer that it may change but not keep. */
    void forEach(Consumer<Row> action);
}
