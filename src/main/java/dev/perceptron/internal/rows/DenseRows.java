package dev.perceptron.internal.rows;

import dev.perceptron.internal.vector.Routines;

/** Rows that meet contiguous weights. A column's place among those weights is its <em>slot</em>. */
public sealed interface DenseRows extends Rows permits FloatRows, ByteRows {
    /** Returns the slot of each column. */
    int[] slots();

    /** Returns, for each slot, a bound on the size of its values. */
    float[] peaks();

    /** Estimates the dot product of a row and the weights from {@code offset} on. */
    float dot(Routines routines, int row, float[] weights, int offset);

    /** Adds {@code amount} times a row to the weights from {@code offset} on. */
    void addTo(Routines routines, int row, float amount, float[] weights, int offset);

    /** Writes a row by slot, and returns the number of slots written; the rest of the row is zero. */
    int expand(Routines routines, int row, float[] out, int offset);
}
