package dev.perceptron.rows;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How rows lie in memory. The choice changes time and memory, never a model or a prediction. */
public enum Layout {
    /** Whichever of the others is fastest for the data. */
    AUTO,
    /** A flat row-major {@code float[]}. */
    FLOATS,
    /** Packed bytes, for data whose values are all whole numbers from 0 to 255. */
    BYTES,
    /** The non-zero values alone. */
    SPARSE;

    static final int SAMPLE_ROWS = 512;

    // Where the layouts' epoch times cross; bench/cliffs.py measures them side by side.
    private static final double SPARSE_BEATS_FLOATS = 0.22;
    private static final double SPARSE_BEATS_BYTES = 0.09;
    private static final int BYTES_BEAT_FLOATS = 16;

    /**
     * Returns {@code source} in this layout, itself if it has that already. Internal.
     *
     * @throws IllegalArgumentException for {@link #BYTES}, if a value does not fit
     */
    public Rows arrange(RowSource source) {
        if (this != AUTO) {
            Rows rows = holding(source);
            if (rows == null) {
                throw new IllegalArgumentException(
                        "the bytes layout holds only whole numbers from 0 to 255, in columns that need no centring");
            }
            return rows;
        }
        double density = nonZerosPerRow(source) / Math.max(1, source.width());
        Layout other = floatsOrSparse(density);
        return density >= SPARSE_BEATS_BYTES && source.width() >= BYTES_BEAT_FLOATS
                ? other.unlessBytes(source)
                : other.arrange(source);
    }

    /** Returns {@code source} as bytes if it fits them, else in this layout. Internal. */
    public Rows unlessBytes(RowSource source) {
        Rows packed = BYTES.holding(source);
        return packed != null ? packed : arrange(source);
    }

    private @Nullable Rows holding(RowSource source) {
        if (source instanceof Rows rows && rows.layout() == this) {
            return rows;
        }
        return switch (this) {
            case BYTES -> ByteRows.copyOf(source);
            case SPARSE -> SparseRows.copyOf(source);
            default -> FloatRows.copyOf(source);
        };
    }

    /** Returns the faster of the two layouts that hold any values. Internal. */
    public static Layout floatsOrSparse(RowSource source) {
        return floatsOrSparse(nonZerosPerRow(source) / Math.max(1, source.width()));
    }

    private static Layout floatsOrSparse(double density) {
        return density < SPARSE_BEATS_FLOATS ? SPARSE : FLOATS;
    }

    /** Estimates the non-zero values in a row from a sample. Internal. */
    public static double nonZerosPerRow(RowSource source) {
        RowSource sample = sample(source, SAMPLE_ROWS);
        long[] total = {0};
        sample.forEach(row -> total[0] += row.toSparse());
        return (double) total[0] / Math.max(1, sample.count());
    }

    /** Returns rows from all over {@code source}; steps of the golden ratio cannot fall in with a period in the data. */
    static RowSource sample(RowSource source, int size) {
        if (source.count() <= size) {
            return source;
        }
        int[] rows = new int[size];
        Arrays.setAll(rows, i -> (int) ((Integer.toUnsignedLong(i * 0x9E3779B9) * source.count()) >>> 32));
        return source.select(rows);
    }
}
