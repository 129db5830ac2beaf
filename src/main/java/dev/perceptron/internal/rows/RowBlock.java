package dev.perceptron.internal.rows;

import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A growable list of labelled rows, stored end to end in flat arrays that {@link FloatRows} or {@link SparseRows} can
 * take over without a copy. Dense rows may differ in length. Only one thread may add rows.
 */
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

    /** Each row's weight. Empty while all are 1. */
    private float[] weights = {};

    private int count;

    public RowBlock(boolean isSparse) {
        this.isSparse = isSparse;
    }

    /**
     * Ensures capacity for {@code rows} more rows and {@code moreValues} more values. An array that must grow gets
     * {@code slack} times the needed length, but at most about 1.5 times.
     */
    public void reserve(long rows, long moreValues, double slack) {
        if (count + rows > labels.length) {
            labels = Arrays.copyOf(labels, grown(count + rows, slack));
            starts = Arrays.copyOf(starts, labels.length + 1);
            if (weights.length > 0) {
                weights = Arrays.copyOf(weights, labels.length);
            }
        }
        if (end + moreValues > values.length) {
            resize(grown(end + moreValues, slack));
        }
    }

    private void resize(int length) {
        values = Arrays.copyOf(values, length);
        if (isSparse) {
            columns = Arrays.copyOf(columns, length);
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

    /** Adds the first {@code length} values of an array to the row that is being added. */
    public void append(float[] source, int length) {
        reserve(0, length, 2);
        System.arraycopy(source, 0, values, end, length);
        end += length;
    }

    public void endRow(int label, float weight) {
        reserve(1, 0, 2);
        labels[count] = label;
        setWeight(count, weight);
        starts[++count] = end;
    }

    private void setWeight(int row, float weight) {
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

    public void addAll(RowBlock block) {
        int length = block.start(block.count);
        reserve(block.count, length, 1.25);
        System.arraycopy(block.values, 0, values, end, length);
        if (isSparse) {
            System.arraycopy(block.columns, 0, columns, end, length);
        }
        System.arraycopy(block.labels, 0, labels, count, block.count);
        for (int row = 0; row < block.count; row++) {
            setWeight(count, block.weight(row));
            starts[++count] = end + block.starts[row + 1];
        }
        end += length;
        hasGaps |= block.hasGaps;
    }

    public void clear() {
        count = 0;
        end = 0;
        hasGaps = false;
    }

    /** Returns the offset of a row in {@link #values}. Row {@link #count} is the one that is being added. */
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
        int i = 0;
        while (i < end && Row.lowByte(values[i]) == values[i]) {
            i++;
        }
        return !isSparse && i == end;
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

    /**
     * Applies {@code change} to each row in place; it must not make a row longer. If {@code needLabels} is true, rows
     * that then have no label are dropped.
     */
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

    /**
     * Converts the rows to examples in the execution's layout. If {@code encode} is null, the rows are features
     * already, and are not copied if they have that layout. Otherwise it is applied to each row as it is copied.
     */
    public Examples toExamples(
            int features, @Nullable Consumer<Row> encode, List<String> labelNames, Execution execution) {
        if (encode == null && end < values.length / 2) {
            resize(end);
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
