package dev.perceptron.internal.cluster;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.rows.Layouts;
import dev.perceptron.internal.rows.MemoryRowStore;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.learn.Shard;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * What is inside a shard.
 *
 * @param width the raw features of a row; 0 if no row has been seen
 * @param labels each row's place in {@code labelNames}
 * @param weights an element for each row, or none at all
 * @param isScaled whether training has changed the rows' values
 */
@SuppressWarnings("ArrayRecordComponent")
public record PackedShard(
        Rows rows, int width, int[] labels, List<String> labelNames, float[] weights, boolean isScaled)
        implements Shard {

    /** Packs the rows of a store, and leaves it empty. */
    public static PackedShard of(MemoryRowStore store, int width, List<String> labelNames) {
        int[] labels = new int[store.count()];
        Arrays.setAll(labels, store::label);
        boolean hasWeights = IntStream.range(0, labels.length).anyMatch(row -> store.weight(row) != 1);
        float[] weights = new float[hasWeights ? labels.length : 0];
        for (int row = 0; row < weights.length; row++) {
            weights[row] = store.weight(row);
        }
        Rows rows = store.arrange(store.rows(Math.max(1, width)), 1);
        return new PackedShard(rows, width, labels, labelNames, weights, false);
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
        return labels.length;
    }

    /** Returns the shard with its rows as the weights meet them. */
    PackedShard scaled(Scaling scaling, Layout layout) {
        Rows scaled = Layouts.arrange(rows.map(scaling.width(), scaling::apply), layout, 1);
        return new PackedShard(scaled, width, labels, labelNames, weights, scaling.changesValues());
    }

    /** Returns every {@code step}th row, from {@code first} on. */
    PackedShard piece(int first, int step) {
        MemoryRowStore store = new MemoryRowStore();
        copyTo(store, first, step, code -> code);
        return of(store, width, labelNames);
    }

    static PackedShard join(List<Shard> pieces) {
        MemoryRowStore store = new MemoryRowStore();
        Labels all = new Labels();
        int width = 0;
        for (Shard each : pieces) {
            PackedShard piece = (PackedShard) each;
            piece.copyTo(store, 0, 1, code -> all.code(piece.labelNames.get(code)));
            width = commonWidth(width, piece.width);
        }
        return of(store, width, all.names());
    }

    private void copyTo(MemoryRowStore store, int first, int step, IntUnaryOperator code) {
        Row buffer = new Row();
        for (int row = first; row < size(); row += step) {
            rows.read(row, buffer);
            buffer.label = code.applyAsInt(labels[row]);
            buffer.weight = weights.length == 0 ? 1 : weights[row];
            store.add(buffer);
        }
    }
}
