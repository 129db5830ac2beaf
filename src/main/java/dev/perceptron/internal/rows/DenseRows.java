package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import org.jspecify.annotations.Nullable;

/** Rows that are multiplied with contiguous weights. A column's place among those weights is its <em>slot</em>. */
public abstract sealed class DenseRows extends Rows permits FloatRows, ByteRows {
    private static final long serialVersionUID = 1;

    /** The number of slots, in whole vectors. Those that no column has hold zeros, or values that must be multiplied by 0. */
    public final int stride;

    /** The slot of each column. */
    public final int[] slots;

    /** For each slot, a bound on the absolute values in it; null until that is known. */
    volatile float @Nullable [] maxAbs;

    DenseRows(Layout layout, int count, int[] slots, int stride, long stored, boolean hasGaps) {
        super(layout, count, slots.length, stored, hasGaps);
        this.slots = slots;
        this.stride = stride;
    }

    /**
     * Returns the first visit from {@code from} on that these weights do not get clearly right, or the visits' end. The caller expects about
     * {@code work} multiply-adds.
     */
    public abstract int skipClear(Routines routines, long work, float[] weights, int offset, Visits visits, int from);
}
