package dev.perceptron.learn;

import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowStore;
import dev.perceptron.internal.train.cluster.PackedShard;

/**
 * A builder that collects the rows of one {@link Shard}. It copies each row, and skips rows of weight 0. Not
 * thread-safe.
 *
 * <p>The {@code add} methods throw {@link IllegalArgumentException} if a row's width differs from the first row's, a
 * value is not finite, or the weight is negative.
 */
public final class ShardBuilder {
    private final RowStore store = RowStore.inMemory();
    private Categories labels = Categories.ofLabels();
    private final Row row = new Row();
    private int width;

    /** Creates an empty builder. */
    public ShardBuilder() {}

    /** Adds a dense row. */
    public void add(float[] values, String label, float weight) {
        for (int column = 0; column < values.length; column++) {
            if (!Float.isFinite(values[column])) {
                throw new IllegalArgumentException("feature " + column + " is " + values[column]);
            }
        }
        System.arraycopy(values, 0, row.startFloats(values.length), 0, values.length);
        add(values.length, label, weight);
    }

    /** Adds a sparse row of {@code width} features, whose indices may come in any order. */
    public void add(int width, int[] indices, float[] values, String label, float weight) {
        row.setEntries(indices, values);
        if (row.size() > 0 && row.columns()[row.size() - 1] >= width) {
            throw new IllegalArgumentException("a row has an index that is not under " + width);
        }
        add(width, label, weight);
    }

    private void add(int features, String label, float weight) {
        if (features < 1 || features > Limits.SPARSE_COLUMNS) {
            throw new IllegalArgumentException(
                    "a row has 1 to " + Limits.SPARSE_COLUMNS + " features, not " + features);
        }
        width = PackedShard.commonWidth(width, features);
        row.weight = Examples.checkedWeight(weight);
        if (weight > 0) {
            row.label = labels.label(label);
            store.add(row);
        }
    }

    /** Returns a shard with the rows in the layout that is fastest for them, and resets this builder to empty. */
    public Shard build() {
        Shard shard = PackedShard.of(store, width, labels.names());
        labels = Categories.ofLabels();
        width = 0;
        return shard;
    }
}
