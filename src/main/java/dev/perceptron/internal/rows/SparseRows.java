package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows in compressed sparse row (CSR) form: each row's non-zero values, in column order. If all values are 1, they are
 * not stored per entry.
 */
public final class SparseRows extends Rows {
    private static final long serialVersionUID = 1;
    private final int[] starts;
    private final int[] columns;

    /** The values. If {@link #areOnes}, this is one array of ones, as long as the longest row, that all rows share. */
    private final float[] values;

    private final boolean areOnes;

    /** Wraps the three arrays, which hold no gap, without a copy or a check. */
    public SparseRows(int width, int[] starts, int[] columns, float[] values) {
        this(width, starts, columns, values, false, false);
    }

    private SparseRows(int width, int[] starts, int[] columns, float[] values, boolean areOnes, boolean hasGaps) {
        super(Layout.SPARSE, starts.length - 1, width, starts[starts.length - 1], hasGaps);
        this.starts = starts;
        this.columns = columns;
        this.values = values;
        this.areOnes = areOnes;
    }

    /** Copies the non-zero values of {@code source}. */
    public static SparseRows copyOf(RowSource source, Workers workers) {
        Reader nonZeros = (row, into) -> {
            source.read(row, into);
            into.toSparse();
        };
        RaggedRows built = new RaggedRows(source.count(), source.nonZerosPerRow(), true, () -> nonZeros, workers);
        return of(source.width(), built.starts, built.words, built.values, built.hasGaps);
    }

    /** Wraps the arrays, but drops {@code values} if all are 1. Null also means that all are 1. */
    static SparseRows of(int width, int[] starts, int[] columns, float @Nullable [] values, boolean hasGaps) {
        if (values != null) {
            for (int i = 0; i < starts[starts.length - 1]; i++) {
                if (values[i] != 1) {
                    return new SparseRows(width, starts, columns, values, false, hasGaps);
                }
            }
        }
        int longest = 0;
        for (int row = 1; row < starts.length; row++) {
            longest = Math.max(longest, starts[row] - starts[row - 1]);
        }
        float[] ones = new float[longest];
        Arrays.fill(ones, 1);
        return new SparseRows(width, starts, columns, ones, true, false);
    }

    @Override
    public void read(int row, Row into) {
        into.startSparse(entries(row));
        System.arraycopy(columns, starts[row], into.columns(), 0, entries(row));
        System.arraycopy(values, firstValue(row), into.values(), 0, entries(row));
    }

    @Override
    public int prefetch(int from, int to) {
        return prefetch(columns, starts[from], starts[to]) + prefetch(values, firstValue(from), firstValue(to));
    }

    public int[] columns() {
        return columns;
    }

    public float[] values() {
        return values;
    }

    public int firstColumn(int row) {
        return starts[row];
    }

    public int firstValue(int row) {
        return areOnes ? 0 : starts[row];
    }

    public int entries(int row) {
        return starts[row + 1] - starts[row];
    }
}
