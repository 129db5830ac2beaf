package dev.perceptron.internal.rows;

import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Labelled rows one after the other in flat arrays, which become a layout without a copy. Dense rows may differ in length. One thread adds rows. */
public final class RowBlock implements RowSource {
    public final boolean isSparse;
    public float[] values = {};

    /** The column of each value of sparse rows. */
    public int[] columns = {};

    /** Where the next value goes. The values after the last row belong to the one that is being added. */
    public int end;

    public int[] labels = {};
    public boolean hasGaps;
    private int[] starts = {0};

    /** Empty while all are 1. */
    private float[] weights = {};

    private int count;

    public RowBlock(boolean isSparse) {
        this.isSparse = isSparse;
    }

    /** Makes room for so many more rows and values. If the arrays must grow, they get {@code slack} times what they need. */
    public void reserve(long rows, long more, double slack) {
        if (count + rows > labels.length) {
            labels = Arrays.copyOf(labels, grown(count + rows, slack));
            starts = Arrays.copyOf(starts, labels.length + 1);
            weights = weights.length == 0 ? weights : Arrays.copyOf(weights, labels.length);
        }
        if (end + more > values.length) {
            values = Arrays.copyOf(values, grown(end + more, slack));
            columns = isSparse ? Arrays.copyOf(columns, values.length) : columns;
        }
    }

    private static int grown(long needed, double slack) {
        return (int) Math.min(Capacity.grown(needed), slack * (double) needed + Routines.LINE);
    }

    /** Adds a value to the dense row that is being added. */
    public void append(float value) {
        if (end == values.length) {
            reserve(0, 1, 2);
        }
        values[end++] = value;
    }

    /** Adds the first values of an array to it. */
    public void append(float[] first, int length) {
        reserve(0, length, 2);
        System.arraycopy(first, 0, values, end, length);
        end += length;
    }

    public void endRow(int label, float weight) {
        reserve(1, 0, 2);
        labels[count] = label;
        weigh(count, weight);
        starts[++count] = end;
    }

    private void weigh(int row, float weight) {
        if (weight != 1 && weights.length == 0) {
            weights = new float[labels.length];
            Arrays.fill(weights, 1);
        }
        if (weights.length > 0) {
            weights[row] = weight;
        }
    }

    public void add(Row row) {
        int size = isSparse ? row.toSparse() : row.size();
        append(isSparse ? row.values() : row.toFloats(size), size);
        if (isSparse) {
            System.arraycopy(row.columns(), 0, columns, end - size, size);
        }
        hasGaps |= Float.isNaN(Magnitude.largest(values, end - size, size));
        endRow(row.label, row.weight);
    }

    public void addAll(RowBlock other) {
        int length = other.start(other.count);
        reserve(other.count, length, 1.25);
        System.arraycopy(other.values, 0, values, end, length);
        if (isSparse) {
            System.arraycopy(other.columns, 0, columns, end, length);
        }
        System.arraycopy(other.labels, 0, labels, count, other.count);
        for (int row = 0; row < other.count; row++) {
            weigh(count, other.weight(row));
            starts[++count] = end + other.starts[row + 1];
        }
        end += length;
        hasGaps |= other.hasGaps;
    }

    public void clear() {
        count = 0;
        end = 0;
        hasGaps = false;
    }

    /** Returns where a row starts. The one after the last is the row that is being added. */
    public int start(int row) {
        return starts[row];
    }

    private float weight(int row) {
        return weights.length == 0 ? 1 : weights[row];
    }

    @Override
    public int count() {
        return count;
    }

    /** Returns the length of the first row. */
    @Override
    public int width() {
        return count == 0 ? 0 : starts[1];
    }

    /** Returns whether the rows are dense, and hold only whole numbers from 0 to 255. */
    public boolean areBytes() {
        int at = 0;
        while (at < end && Row.lowByte(values[at]) == values[at]) {
            at++;
        }
        return !isSparse && at == end;
    }

    @Override
    public void read(int row, Row into) {
        read(row, starts[row], into);
    }

    private void read(int row, int start, Row into) {
        int size = starts[row + 1] - start;
        into.label = labels[row];
        into.weight = weight(row);
        if (isSparse) {
            into.startSparse(size);
            System.arraycopy(columns, start, into.columns(), 0, size);
        }
        System.arraycopy(values, start, isSparse ? into.values() : into.startFloats(size), 0, size);
    }

    /** Changes each row in place. If rows {@code needLabels}, those that then have none are left out. No row may grow. */
    public void rewrite(Consumer<Row> change, boolean needLabels) {
        Row buffer = new Row();
        int rows = count;
        clear();
        for (int row = 0, start = 0; row < rows; row++) {
            read(row, start, buffer);
            start = starts[row + 1];
            change.accept(buffer);
            if (buffer.label != Row.NO_LABEL || !needLabels) {
                add(buffer);
            }
        }
    }

    /** Lays the rows out. They are features already, and stay where they are if that is their best layout, unless there is a way to {@code encode} them. */
    public Examples toExamples(
            int features, @Nullable Consumer<Row> encode, List<String> labelNames, Execution execution) {
        if (encode == null && end < values.length / 2) {
            values = Arrays.copyOf(values, end);
            columns = isSparse ? Arrays.copyOf(columns, end) : columns;
        }
        RowSource rows = encode != null
                ? map(features, encode)
                : isSparse
                        ? SparseRows.of(features, Arrays.copyOf(starts, count + 1), columns, values, hasGaps)
                        : FloatRows.of(values, count, features, hasGaps);
        return new Examples(
                Rows.of(rows, execution),
                Arrays.copyOf(labels, count),
                labelNames,
                Arrays.copyOf(weights, Math.min(count, weights.length)));
    }
}
