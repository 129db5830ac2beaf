package dev.perceptron.data;

import java.util.List;

/** Rows that can be trained on: a {@link Dataset} in memory, or {@link SpooledData} on disk. */
public sealed interface Data permits Dataset, SpooledData {
    /** Returns the number of rows. */
    int size();

    /** Returns what the features mean. */
    Columns columns();

    /** Returns the labels that occur, in the order of their codes; empty if the rows have none. */
    List<String> labelNames();

    /** Returns what was decided while reading: format, label column, dropped columns, filled cells. */
    List<String> notes();
}
