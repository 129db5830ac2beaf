package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import java.util.function.Supplier;

/** Picks the layout that suits some rows, and copies them into it. */
public final class Layouts {
    // The shares of non-zero values, and the width, at which the layouts' epoch times cross; see bench/cliffs.py.
    private static final double SPARSE_BEATS_FLOATS = 0.22;
    private static final double SPARSE_BEATS_BYTES = 0.09;
    private static final int BYTES_BEAT_FLOATS = 16;

    private Layouts() {}

    /** Returns {@code source} in a layout; itself, if it has that already. */
    public static Rows arrange(RowSource source, Layout layout, int threads) {
        return arrange(
                source,
                layout,
                threads,
                () -> source instanceof FloatRows same ? same : FloatRows.copyOf(source, threads));
    }

    /** Does the same, and leaves the layout of floats to the caller. */
    static Rows arrange(RowSource source, Layout layout, int threads, Supplier<FloatRows> asFloats) {
        double density = layout == Layout.AUTO ? source.nonZerosPerRow() / Math.max(1, source.width()) : 0;
        if (layout == Layout.BYTES || (density >= SPARSE_BEATS_BYTES && source.width() >= BYTES_BEAT_FLOATS)) {
            Rows packed = source instanceof ByteRows same ? same : ByteRows.copyOf(source, threads);
            if (packed != null) {
                return packed;
            } else if (layout == Layout.BYTES) {
                throw new IllegalArgumentException(
                        "the bytes layout holds only whole numbers from 0 to 255, in columns that need no centring");
            }
        }
        if (layout == Layout.FLOATS || density >= SPARSE_BEATS_FLOATS) {
            return asFloats.get();
        }
        return source instanceof SparseRows same ? same : SparseRows.copyOf(source, threads);
    }
}
