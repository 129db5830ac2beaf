package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Compressed sparse rows: the non-zero values of each row, in column order. If all are 1, they take no room. */
public final class SparseRows implements Rows {
    private static final long serialVersionUID = 1;
    private final int width;
    private final int[] starts;
    private final int[] columns;

    /** For rows of ones, just as many as the longest row has. */
    private final float[] values;

    private final boolean areOnes;
    private final float peak;

    /** Wraps the three arrays without a copy or a check. */
    public SparseRows(int width, int[] starts, int[] columns, float[] values) {
        this(width, starts, columns, values, false, Magnitude.largest(values, starts[starts.length - 1]));
    }

    SparseRows(int width, int[] starts, int[] columns, float[] values, boolean areOnes, int peak) {
        this.width = width;
        this.starts = starts;
        this.columns = columns;
        this.values = values;
        this.areOnes = areOnes;
        this.peak = Magnitude.toFloat(peak);
    }

    /** Copies the non-zero values of {@code source}. */
    public static SparseRows copyOf(RowSource source, int threads) {
        return new Builder(source).build(threads);
    }

    /** Threads read chunks of rows into buffers of their own, and append those in turn. */
    private static final class Builder {
        private static final class Chunk {
            final Row buffer = new Row();
            final Row entries = new Row();
            int peak;
            int longest;
            boolean areOnes;
        }

        private final RowSource source;
        private final int[] starts;
        private final int chunkRows;
        private int[] columns;

        /** Null for as long as all values are 1. */
        private float @Nullable [] values;

        private int peak;
        private int longest;

        Builder(RowSource source) {
            this.source = source;
            // A sample sizes the arrays, so that they are seldom copied to grow.
            double perRow = source.nonZerosPerRow();
            columns = new int[Capacity.of((long) (1.08 * perRow * source.count()))];
            starts = new int[source.count() + 1];
            chunkRows = 1 + (int) (FloatRows.CHUNK / (8 + perRow));
        }

        SparseRows build(int threads) {
            int chunks = (int) (((long) source.count() + chunkRows - 1) / chunkRows);
            Workers.runInOrder(
                    Workers.worthwhile(threads, 4.0 * columns.length), chunks, Chunk::new, this::read, this::append);
            if (values != null) {
                return new SparseRows(source.width(), starts, columns, values, false, peak);
            }
            float[] ones = new float[longest];
            Arrays.fill(ones, 1);
            return new SparseRows(source.width(), starts, columns, ones, true, peak);
        }

        private int end(int chunk) {
            return (int) Math.min(source.count(), (chunk + 1L) * chunkRows);
        }

        private void read(Chunk own, int chunk) {
            Row entries = own.entries;
            entries.startSparse(0);
            for (int row = chunk * chunkRows; row < end(chunk); row++) {
                source.read(row, own.buffer);
                int count = own.buffer.toSparse();
                int at = entries.size();
                entries.startSparse(Capacity.of((long) at + count));
                System.arraycopy(own.buffer.columns(), 0, entries.columns(), at, count);
                System.arraycopy(own.buffer.values(), 0, entries.values(), at, count);
                starts[row + 1] = at + count;
                own.longest = Math.max(own.longest, count);
            }
            int ones = 0;
            while (ones < entries.size() && entries.values()[ones] == 1) {
                ones++;
            }
            own.areOnes = ones == entries.size();
            own.peak = own.areOnes ? Magnitude.of(1) : Magnitude.largest(entries.values(), entries.size());
        }

        private void append(Chunk own, int chunk) {
            int at = starts[chunk * chunkRows];
            int count = own.entries.size();
            if (count > columns.length - at) {
                columns = Arrays.copyOf(columns, Capacity.grown((long) at + count));
                values = values == null ? null : Arrays.copyOf(values, columns.length);
            }
            if (values == null && !own.areOnes) {
                values = new float[columns.length];
                Arrays.fill(values, 0, at, 1);
            }
            System.arraycopy(own.entries.columns(), 0, columns, at, count);
            if (values != null) {
                System.arraycopy(own.entries.values(), 0, values, at, count);
            }
            for (int row = chunk * chunkRows; row < end(chunk); row++) {
                starts[row + 1] += at;
            }
            peak = Math.max(peak, own.peak);
            longest = Math.max(longest, own.longest);
        }
    }

    public boolean areOnes() {
        return areOnes;
    }

    @Override
    public long bytes() {
        return stored() * (areOnes ? Integer.BYTES : Integer.BYTES + Float.BYTES);
    }

    @Override
    public int count() {
        return starts.length - 1;
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public Layout layout() {
        return Layout.SPARSE;
    }

    @Override
    public long stored() {
        return starts[count()];
    }

    @Override
    public boolean hasGaps() {
        return Float.isNaN(peak);
    }

    /** Returns the size of the largest value. */
    public float peak() {
        return peak;
    }

    @Override
    public void read(int row, Row into) {
        into.startSparse(entries(row));
        System.arraycopy(columns, starts[row], into.columns(), 0, entries(row));
        System.arraycopy(values, firstValue(row), into.values(), 0, entries(row));
    }

    @Override
    public int touch(int from, int to) {
        return CacheLines.touch(columns, starts[from], starts[to])
                + CacheLines.touch(values, firstValue(from), firstValue(to));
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
