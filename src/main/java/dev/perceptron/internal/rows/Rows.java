package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.Routines;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Immutable rows in one of the layouts. */
public abstract sealed class Rows implements RowSource, Serializable permits DenseRows, SparseRows {
    private static final long serialVersionUID = 1;

    // Break-even points between the layouts' epoch times, from bench/cliffs.py. Sparse rows are faster below the first
    // two fractions of non-zero values, and bytes are faster than floats from the third, a width, upwards.
    private static final double SPARSE_BEATS_FLOATS = 0.22;
    private static final double SPARSE_BEATS_BYTES = 0.09;
    private static final int BYTES_BEAT_FLOATS = 16;

    /** Threads take about this many values at a time. */
    static final int CHUNK = 1 << 16;

    // The cache of arranged(): the last layout requested, and the resulting rows.
    private transient @Nullable Layout requested;
    private transient @Nullable Rows arranged;

    final int count;
    final int width;
    private final Layout layout;
    private final long stored;
    private final boolean hasGaps;

    Rows(Layout layout, int count, int width, long stored, boolean hasGaps) {
        this.layout = layout;
        this.count = count;
        this.width = width;
        this.stored = stored;
        this.hasGaps = hasGaps;
    }

    @Override
    public final int count() {
        return count;
    }

    @Override
    public final int width() {
        return width;
    }

    /** Returns the layout, never {@link Layout#AUTO}. */
    public final Layout layout() {
        return layout;
    }

    /** Returns how many values a pass over all rows reads. */
    public final long stored() {
        return stored;
    }

    /** Returns the most bytes that those values take. */
    public final long bytes() {
        return stored
                * (layout == Layout.BYTES ? 1 : layout == Layout.FLOATS ? Float.BYTES : Float.BYTES + Integer.BYTES);
    }

    /** Returns whether any value is NaN. */
    public final boolean hasGaps() {
        return hasGaps;
    }

    /**
     * Prefetches a range of rows by reading a word from each cache line, since Java has no prefetch instruction.
     * Returns the words' sum, which the caller must store so that the JIT keeps the reads.
     */
    abstract int prefetch(int from, int to);

    static int prefetch(int[] array, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i += Routines.LINE) {
            sum += array[i];
        }
        return from < to ? sum + array[to - 1] : 0;
    }

    static int prefetch(float[] array, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i += Routines.LINE) {
            sum += Float.floatToRawIntBits(array[i]);
        }
        return from < to ? sum + Float.floatToRawIntBits(array[to - 1]) : 0;
    }

    /** Returns these rows in the execution's layout. A copy is kept for the next call. */
    public final synchronized Rows arranged(Execution execution) {
        if (arranged == null || requested != execution.layout()) {
            arranged = of(this, execution);
            requested = execution.layout();
        }
        return arranged;
    }

    /** Returns the cached copy in the automatic layout if there is one, and otherwise these rows. Never copies. */
    public final synchronized Rows fastestCached() {
        return arranged != null && requested == Layout.AUTO ? arranged : this;
    }

    /** Returns a copy of some of the rows, in the same layout. */
    public Rows subset(int[] rows, Execution execution) {
        return of(select(rows), execution.in(layout()));
    }

    /** Returns {@code source} in the execution's layout; itself, if it has that already. */
    public static Rows of(RowSource source, Execution execution) {
        Layout layout = execution.layout();
        Workers workers = execution.workers();
        double density = layout == Layout.AUTO ? source.nonZerosPerRow() / Math.max(1, source.width()) : 0;
        if (layout == Layout.BYTES || (density >= SPARSE_BEATS_BYTES && source.width() >= BYTES_BEAT_FLOATS)) {
            Rows packed = source instanceof ByteRows same ? same : ByteRows.copyOf(source, workers);
            if (packed != null) {
                return packed;
            } else if (layout == Layout.BYTES) {
                throw new IllegalArgumentException(
                        "the bytes layout holds only whole numbers from 0 to 255, in columns that need no centring");
            }
        }
        if (layout == Layout.FLOATS || density >= SPARSE_BEATS_FLOATS) {
            return source instanceof FloatRows same ? same : FloatRows.copyOf(source, workers);
        }
        return source instanceof SparseRows same ? same : SparseRows.copyOf(source, workers);
    }
}
