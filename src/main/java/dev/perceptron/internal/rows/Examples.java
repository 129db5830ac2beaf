package dev.perceptron.internal.rows;

import dev.perceptron.data.Columns;
import java.util.List;

/** Rows with their labels, in memory or on disk: what is inside a data set. */
public sealed interface Examples permits MemoryExamples, DiskExamples {
    int size();

    Columns columns();

    /** Returns the labels, by code; empty if the rows have none. */
    List<String> labelNames();

    /** Returns what was decided while reading. */
    List<String> notes();
}
