package dev.perceptron.internal.rows;

import java.util.function.Consumer;

/** Rows that can be read from first to last, any number of times. */
public interface RowScan {
    /** Hands each row to {@code action}, in a buffer that it may change but not keep. */
    void forEach(Consumer<Row> action);

    /** Returns a view in which {@code change} has been applied to each row. */
    default RowScan map(Consumer<Row> change) {
        return action -> forEach(change.andThen(action));
    }
}
