package dev.perceptron.rows;

/** Rows that can be walked in place as (column, value) entries, in column order. */
sealed interface EntryRows permits FloatRows, SparseRows, Row.Entries {
    int[] columns();

    float[] values();

    int firstColumn(int row);

    int firstValue(int row);

    int entries(int row);
}
