package dev.perceptron.internal.train.cluster;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowStore;
import dev.perceptron.learn.Shard;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The implementation of {@link Shard}: one partition's examples, packed for training.
 *
 * @param width the number of raw features in a row; 0 if no row has been seen
 * @param isScaled whether training has replaced the raw values with scaled ones
 */
public record PackedShard(Examples examples, int width, boolean isScaled) implements Shard {
    /** Packs the rows of a store, and leaves it empty. */
    public static PackedShard of(RowStore store, int width, List<String> labelNames) {
        return new PackedShard(
                store.toExamples(null, Math.max(1, width), row -> {}, labelNames, Execution.on(1)), width, false);
    }

    /** Returns the common width of two sets of rows, or throws if they differ. A width of 0 matches any other. */
    public static int commonWidth(int first, int second) {
        if (first != second && first > 0 && second > 0) {
            throw new IllegalArgumentException(
                    "the rows have different numbers of features: " + first + " and " + second);
        }
        return Math.max(first, second);
    }

    @Override
    public int size() {
        return examples.count();
    }

    /** Returns the shard with its rows scaled and laid out for training. */
    public PackedShard scaled(Scaling scaling, Layout layout) {
        return new PackedShard(
                examples.with(ModelSpec.scaled(
                        scaling, examples.rows(), Execution.on(1).in(layout))),
                width,
                scaling.changesValues());
    }

    /** Returns every {@code step}th row of an unscaled shard, from {@code first} on, for {@link Repartition}. */
    PackedShard piece(int first, int step) {
        int[] rows =
                IntStream.iterate(first, row -> row < size(), row -> row + step).toArray();
        return new PackedShard(examples.subset(rows, Execution.on(1)), width, false);
    }

    /** Concatenates pieces into one shard, and merges their label names. */
    static PackedShard join(List<Shard> pieces) {
        RowStore store = RowStore.inMemory();
        Categories labels = Categories.ofLabels();
        Row buffer = new Row();
        int width = 0;
        for (Shard piece : pieces) {
            Examples examples = ((PackedShard) piece).examples;
            width = commonWidth(width, ((PackedShard) piece).width);
            for (int row = 0; row < examples.count(); row++) {
                examples.rows().read(row, buffer);
                buffer.label = labels.label(examples.labelNames().get(examples.label(row)));
                buffer.weight = examples.weight(row);
                store.add(buffer);
            }
        }
        return of(store, width, labels.names());
    }
}
