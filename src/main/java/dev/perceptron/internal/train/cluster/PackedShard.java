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
 * What is inside a shard.
 *
 * @param width the raw features of a row; 0 if no row has been seen
 * @param isScaled whether training has changed the rows' values
 */
public record PackedShard(Examples examples, int width, boolean isScaled) implements Shard {
    /** Packs the rows of a store, and leaves it empty. */
    public static PackedShard of(RowStore store, int width, List<String> labelNames) {
        return new PackedShard(
                store.toExamples(null, Math.max(1, width), row -> {}, labelNames, Execution.on(1)), width, false);
    }

    /** Returns the width that two sets of rows share. */
    public static int commonWidth(int some, int other) {
        if (some != other && some > 0 && other > 0) {
            throw new IllegalArgumentException(
                    "the rows have different numbers of features: " + some + " and " + other);
        }
        return Math.max(some, other);
    }

    @Override
    public int size() {
        return examples.count();
    }

    /** Returns the shard with its rows as the weights meet them. */
    public PackedShard scaled(Scaling scaling, Layout layout) {
        return new PackedShard(
                examples.with(ModelSpec.scaled(
                        scaling, examples.rows(), Execution.on(1).in(layout))),
                width,
                scaling.changesValues());
    }

    /** Returns every {@code step}th row, from {@code first} on. */
    PackedShard piece(int first, int step) {
        int[] rows =
                IntStream.iterate(first, row -> row < size(), row -> row + step).toArray();
        return new PackedShard(examples.subset(rows, Execution.on(1)), width, false);
    }

    static PackedShard join(List<Shard> pieces) {
        RowStore store = RowStore.inMemory();
        Categories all = Categories.ofLabels();
        Row buffer = new Row();
        int width = 0;
        for (Shard piece : pieces) {
            Examples examples = ((PackedShard) piece).examples;
            width = commonWidth(width, ((PackedShard) piece).width);
            for (int row = 0; row < examples.count(); row++) {
                examples.rows().read(row, buffer);
                buffer.label = all.label(examples.labelNames().get(examples.label(row)));
                buffer.weight = examples.weight(row);
                store.add(buffer);
            }
        }
        return of(store, width, all.names());
    }
}
