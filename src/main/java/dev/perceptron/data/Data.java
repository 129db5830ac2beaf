package dev.perceptron.data;

import java.util.List;

/** Rows that can be trained on: a {@link Dataset} in memory, or {@link SpooledData} on disk. */
public sealed interface Data permits Dataset, SpooledData {
    /** Returns the number of rows. */
    int size();

    /** Returns the description of the features. */
    Columns columns();

    /** Returns the distinct labels, indexed by label code; empty if the rows are unlabelled. */
    List<String> labelNames();

    /**
     * Returns messages about the decisions made while reading, such as the format, the label column, dropped columns
     * and missing values.
     */
    List<String> notes();
}
