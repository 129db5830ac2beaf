package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import org.jspecify.annotations.Nullable;

/**
 * Rows in a dense layout, which are multiplied with a contiguous array of weights. A column's index in that array is
 * its <em>slot</em>.
 */
public abstract sealed class DenseRows extends Rows permits FloatRows, ByteRows {
    private static final long serialVersionUID = 1;

    /**
     * The number of slots, rounded up to whole vectors. The padding slots of a row may hold any finite value, so their
     * weights must be 0.
     */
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
     * Skips the visits, starting at {@code from}, whose rows these weights clearly classify correctly. Returns the
     * first other visit, or {@code visits.end}. {@code work} is the expected number of multiply-adds.
     */
    public abstract int skipCorrect(Routines routines, long work, float[] weights, int offset, Visits visits, int from);
}
