package dev.perceptron.rows;

import java.util.Arrays;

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

    private static final int SAMPLE_ROWS = 512;

    // Where the layouts' epoch times cross; bench/cliffs.py measures them side by side.
    private static final double SPARSE_BEATS_FLOATS = 0.15;
    private static final double SPARSE_BEATS_BYTES = 0.06;
    private static final int BYTES_BEAT_FLOATS = 16;

    /**
     * Returns {@code source} in this layout, itself if it has that already. Internal.
     *
     * @throws IllegalArgumentException for {@link #BYTES}, if a value does not fit
     */
    public Rows arrange(RowSource source) {
        Layout layout = this == AUTO ? fastest(source) : this;
        if (source instanceof Rows rows && rows.layout() == layout) {
            return rows;
        }
        if (this == BYTES && !fitsBytes(source)) {
            throw new IllegalArgumentException(
                    "the bytes layout holds only whole numbers from 0 to 255, in columns that need no centring");
        }
        return switch (layout) {
            case BYTES -> new ByteRows(source);
            case SPARSE -> SparseRows.copyOf(source);
            default -> FloatRows.copyOf(source);
        };
    }

    private static Layout fastest(RowSource source) {
        double density = nonZerosPerRow(source) / Math.max(1, source.width());
        if (density >= SPARSE_BEATS_BYTES && source.width() >= BYTES_BEAT_FLOATS && fitsBytes(source)) {
            return BYTES;
        }
        return floatsOrSparse(density);
    }

    /** Returns the faster of the two layouts that hold any values. Internal. */
    public static Layout floatsOrSparse(RowSource source) {
        return floatsOrSparse(nonZerosPerRow(source) / Math.max(1, source.width()));
    }

    private static Layout floatsOrSparse(double density) {
        return density < SPARSE_BEATS_FLOATS ? SPARSE : FLOATS;
    }

    private static boolean fitsBytes(RowSource source) {
        if (source instanceof ByteRows) {
            return true;
        }
        Row buffer = new Row();
        for (int row = 0; row < source.count(); row++) {
            source.read(row, buffer);
            if (!buffer.fitsBytes()) {
                return false;
            }
        }
        return true;
    }

    /** Estimates the non-zero values in a row from a sample. Internal. */
    public static double nonZerosPerRow(RowSource source) {
        RowSource sample = sample(source);
        long[] total = {0};
        sample.forEach(row -> total[0] += row.toSparse());
        return (double) total[0] / Math.max(1, sample.count());
    }

    /** Returns rows from all over {@code source}; steps of the golden ratio cannot fall in with a period in the data. */
    static RowSource sample(RowSource source) {
        if (source.count() <= SAMPLE_ROWS) {
            return source;
        }
        int[] rows = new int[SAMPLE_ROWS];
        Arrays.setAll(rows, i -> (int) ((Integer.toUnsignedLong(i * 0x9E3779B9) * source.count()) >>> 32));
        return source.select(rows);
    }
}
