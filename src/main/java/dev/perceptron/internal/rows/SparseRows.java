package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import java.util.Arrays;

/** Compressed sparse rows: the non-zero values of each row, in column order. */
public final class SparseRows implements Rows, EntryRows {
    private final int width;
    private final int[] starts;
    private final int[] columns;
    private final float[] values;
    private final float peak;

    /** Wraps the three arrays without a copy or a check. */
    public SparseRows(int width, int[] starts, int[] columns, float[] values) {
        this.width = width;
        this.starts = starts;
        this.columns = columns;
        this.values = values;
        peak = Magnitude.toFloat(Magnitude.largest(values, starts[starts.length - 1]));
    }

    /** Copies the non-zero values of {@code source}. */
    public static SparseRows copyOf(RowSource source) {
        // A sample sizes the arrays, so that they are seldom copied to grow.
        int[] columns = new int[Capacity.of((long) (1.08 * source.nonZerosPerRow() * source.count()))];
        float[] values = new float[columns.length];
        int[] starts = new int[source.count() + 1];
        Row buffer = new Row();
        for (int row = 0; row < source.count(); row++) {
            Workers.checkInterrupt();
            source.read(row, buffer);
            int entries = buffer.toSparse();
            if (entries > columns.length - starts[row]) {
                columns = Arrays.copyOf(columns, Capacity.grown((long) starts[row] + entries));
                values = Arrays.copyOf(values, columns.length);
            }
            System.arraycopy(buffer.columns(), 0, columns, starts[row], entries);
            System.arraycopy(buffer.values(), 0, values, starts[row], entries);
            starts[row + 1] = starts[row] + entries;
        }
        return new SparseRows(source.width(), starts, columns, values);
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
        System.arraycopy(values, starts[row], into.values(), 0, entries(row));
    }

    @Override
    public int touch(int from, int to) {
        return CacheLines.touch(columns, starts[from], starts[to]) + CacheLines.touch(values, starts[from], starts[to]);
    }

    @Override
    public int[] columns() {
        return columns;
    }

    @Override
    public float[] values() {
        return values;
    }

    @Override
    public int firstColumn(int row) {
        return starts[row];
    }

    @Override
    public int firstValue(int row) {
        return starts[row];
    }

    @Override
    public int entries(int row) {
        return starts[row + 1] - starts[row];
    }
}
