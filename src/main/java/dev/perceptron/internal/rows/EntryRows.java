package dev.perceptron.internal.rows;

/** Rows that can be walked in place as (column, value) entries, in column order. */
public interface EntryRows {
    int[] columns();

    float[] values();

    int firstColumn(int row);

    int firstValue(int row);

    int entries(int row);
}
