package dev.perceptron.internal.rows;

import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/** Rows that meet contiguous weights. A column's place among those weights is its <em>slot</em>. */
public sealed interface DenseRows extends Rows permits FloatRows, ByteRows {
    /** Returns, for each slot, a bound on the size of its values. */
    float[] peaks(int threads);

    /** Returns the first visit from {@code from} on that these weights do not get clearly right, or the visits' end. */
    int skipClear(Routines routines, float[] weights, int offset, Visits visits, int from);
}
