package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import java.io.Serializable;

/** Immutable rows in one of the layouts. */
public sealed interface Rows extends RowSource, Serializable permits DenseRows, SparseRows {
    /** Returns the layout, never {@link Layout#AUTO}. */
    Layout layout();

    /** Returns how many values a pass over all rows reads. */
    long stored();

    /** Returns the bytes that those values take. */
    default long bytes() {
        return stored() * (layout() == Layout.BYTES ? 1 : Float.BYTES);
    }

    /** Returns whether any value is NaN. */
    boolean hasGaps();

    /** Reads a word from each cache line of some rows, and returns their sum: Java's nearest thing to a prefetch. */
    int touch(int from, int to);
}
