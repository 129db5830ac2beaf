package dev.perceptron.data;

import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.rows.Windows;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Rows in memory, with labels and weights if they have any. Immutable, and safe to share between threads. */
public final class Dataset implements Data {
    static {
        Contents.IN_MEMORY.register(Dataset.class, Dataset::new, data -> data.inside);
    }

    /**
     * The largest array, in values (1 MiB), that is checked for NaN and infinity up front. Such an array stays in the
     * CPU cache for its first use, so the extra pass is cheap.
     */
    private static final int MAX_CHECKED_UP_FRONT = 1 << 18;

    private final Contents inside;
    private final Examples examples;

    private Dataset(Contents inside) {
        this.inside = inside;
        examples = inside.examples();
    }

    private static Dataset unlabelled(Rows rows, Columns columns) {
        return new Dataset(new Contents(columns, List.of(), new Examples(rows, new int[0], List.of(), new float[0])));
    }

    private Dataset with(int[] labels, List<String> labelNames, float[] weights) {
        return new Dataset(new Contents(
                columns(),
                notes(),
                new Windows.InMemory(new Examples(examples.rows(), labels, labelNames, weights)),
                inside.additions()));
    }

    /**
     * Wraps a flat row-major array without copying it. The library never modifies the array, and the caller must not
     * while the data set is in use.
     *
     * <p>An array of up to 262,144 values is checked for NaN and infinity here. A larger one is checked when it is
     * used, in training or prediction.
     *
     * @throws IllegalArgumentException if the length is not a multiple of {@code width}, or the check finds such a
     *     value
     */
    public static Dataset of(float[] values, int width) {
        if (width < 1 || values.length % width != 0) {
            throw new IllegalArgumentException(values.length + " values do not make whole rows of " + width);
        }
        FloatRows rows = new FloatRows(values, width);
        if (values.length <= MAX_CHECKED_UP_FRONT) {
            rows.check();
        }
        return unlabelled(rows, new Columns.Dense(width, 0));
    }

    /**
     * Copies rows of equal length.
     *
     * @throws IllegalArgumentException if there is no row, the lengths differ, or a value is NaN or infinite
     */
    public static Dataset of(float[][] rows) {
        if (rows.length == 0) {
            throw new IllegalArgumentException("there are no rows");
        }
        int width = rows[0].length;
        float[] values = new float[Capacity.of((long) rows.length * width)];
        for (int row = 0; row < rows.length; row++) {
            if (rows[row].length != width) {
                throw new IllegalArgumentException("row " + row + " has " + rows[row].length + " values, not " + width);
            }
            System.arraycopy(rows[row], 0, values, row * width, width);
        }
        return of(values, width);
    }

    /**
     * Copies sparse rows: row {@code r} has {@code values[r][i]} in column {@code indices[r][i]}. A row's indices may
     * come in any order.
     *
     * @throws IllegalArgumentException if an index repeats or is not less than {@code width}, or a value is not finite
     */
    public static Dataset sparse(int width, int[][] indices, float[][] values) {
        Columns columns = new Columns.Indexed(width);
        if (indices.length != values.length) {
            throw new IllegalArgumentException(
                    indices.length + " rows of indices, but " + values.length + " of values");
        }
        RowSource source = RowSource.of(indices.length, width, (row, into) -> {
            into.setEntries(indices[row], values[row]);
            if (into.size() > 0 && into.columns()[into.size() - 1] >= width) {
                throw new IllegalArgumentException("row " + row + " has an index that is not under " + width);
            }
        });
        try (Workers workers = new Workers(Workers.cores())) {
            return unlabelled(SparseRows.copyOf(source, workers), columns);
        }
    }

    /** Returns these rows with one label each. */
    public Dataset withLabels(String... labels) {
        requireOnePerRow(labels.length, "labels");
        Categories classes = Categories.ofLabels();
        int[] codes = new int[labels.length];
        Arrays.setAll(codes, row -> classes.label(labels[row]));
        return with(codes, classes.names(), examples.weights());
    }

    /** Returns these rows with one label each. */
    public Dataset withLabels(int... labels) {
        requireOnePerRow(labels.length, "labels");
        Categories classes = Categories.ofLabels();
        int[] codes = new int[labels.length];
        for (int row = 0; row < codes.length; row++) {
            codes[row] = classes.label(labels[row]);
        }
        return with(codes, classes.names(), examples.weights());
    }

    /**
     * Returns these rows with one weight each, which multiplies the row's updates. A row of weight 0 is left out of
     * training. Evaluation counts every row once.
     */
    public Dataset withWeights(float... weights) {
        requireOnePerRow(weights.length, "weights");
        float[] copy = weights.clone();
        for (float weight : copy) {
            Examples.checkedWeight(weight);
        }
        return with(examples.labels(), labelNames(), copy);
    }

    private void requireOnePerRow(int count, String noun) {
        if (count != size()) {
            throw new IllegalArgumentException(count + " " + noun + " for " + size() + " rows");
        }
    }

    @Override
    public int size() {
        return examples.count();
    }

    @Override
    public Columns columns() {
        return inside.columns();
    }

    @Override
    public List<String> labelNames() {
        return examples.labelNames();
    }

    @Override
    public List<String> notes() {
        return inside.notes();
    }

    /** Returns the position of a row's label in {@link #labelNames}, or -1 if it has none. */
    public int labelCode(int row) {
        return examples.label(row);
    }

    /** Returns whether the rows have weights. */
    public boolean hasWeights() {
        return examples.weights().length > 0;
    }

    /** Returns a row's weight, which is 1 unless set. */
    public float weight(int row) {
        return examples.weight(row);
    }

    /** Returns a copy of a row's features, unscaled. NaN marks a value that was missing in the file. */
    public float[] row(int row) {
        Row buffer = new Row();
        examples.rows().read(Objects.checkIndex(row, size()), buffer);
        if (examples.rows().width() > columns().width()) {
            buffer.toSparse();
            buffer.cut(columns().width());
        }
        new Origins(columns()).addTo(buffer);
        return buffer.toFloats(columns().width());
    }

    @Override
    public String toString() {
        return "Dataset[" + size() + " rows; " + columns().width() + " features; "
                + labelNames().size() + " labels]";
    }
}
