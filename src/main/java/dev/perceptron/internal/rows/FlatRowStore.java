package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import java.util.Arrays;

/**
 * Unweighted dense rows of one length, whose number is roughly known. They are kept in the very array that the
 * finished {@link FloatRows} will use, so that a large table is in memory once, and not twice. For one thread.
 */
public final class FlatRowStore implements HeldRows {
    private final int cells;
    private float[] values;
    private int[] labels;
    private int count;

    /** Makes room for {@code expected} rows of so many cells. */
    public FlatRowStore(int cells, int expected) {
        this.cells = cells;
        values = new float[Capacity.of((long) cells * expected)];
        labels = new int[expected];
    }

    @Override
    public void add(Row row) {
        if (count == labels.length) {
            labels = Arrays.copyOf(labels, Capacity.of(count + count / 4L + 1));
            values = Arrays.copyOf(values, Capacity.of((long) cells * labels.length));
        }
        System.arraycopy(row.toFloats(cells), 0, values, count * cells, cells);
        labels[count++] = row.label;
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public long bytes() {
        return (long) Float.BYTES * cells * count;
    }

    @Override
    public int label(int row) {
        return labels[row];
    }

    @Override
    public float weight(int row) {
        return 1;
    }

    @Override
    public RowSource rows(int width) {
        return RowSource.of(count, width, (row, into) -> {
            into.label = labels[row];
            System.arraycopy(values, row * cells, into.startFloats(cells), 0, cells);
        });
    }

    /** Rows that are no wider than they were can move towards the front without overwriting a later one. */
    @Override
    public Rows arrange(RowSource finished, int threads) {
        int width = finished.width();
        boolean fillsMost = (double) width * finished.count() >= 0.75 * values.length;
        Rows arranged = Layouts.arrange(finished, Layout.AUTO, threads, () -> {
            if (width > cells || !fillsMost) {
                return FloatRows.copyOf(finished, threads);
            }
            Row buffer = new Row();
            for (int row = 0; row < finished.count(); row++) {
                finished.read(row, buffer);
                System.arraycopy(buffer.toFloats(width), 0, values, row * width, width);
            }
            // Vectors run on past the last row, where they must not meet a gap that was left behind.
            Arrays.fill(values, finished.count() * width, values.length, 0f);
            return new FloatRows(values, finished.count(), width, true);
        });
        close();
        return arranged;
    }

    @Override
    public void close() {
        values = new float[0];
        labels = new int[0];
        count = 0;
    }
}
