package dev.perceptron.internal.cluster;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Layouts;
import dev.perceptron.internal.rows.MemoryRowStore;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.learn.Shard;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * What is inside a shard.
 *
 * @param width the raw features of a row; 0 if no row has been seen
 * @param hasSparseRows whether any row was given by its entries
 * @param labels each row's place in {@code labelNames}
 * @param weights an element for each row, or none at all
 */
@SuppressWarnings("ArrayRecordComponent")
public record PackedShard(
        Rows rows, int width, boolean hasSparseRows, int[] labels, List<String> labelNames, float[] weights)
        implements Shard {
    /** A shard is dealt to at most this many others, so that an exchange has no more pieces than it needs. */
    private static final int MOST_PIECES = 64;

    /** Packs the rows of a store, and leaves it empty. */
    public static PackedShard of(MemoryRowStore store, int width, boolean hasSparseRows, List<String> labelNames) {
        int[] labels = new int[store.count()];
        Arrays.setAll(labels, store::label);
        boolean hasWeights = IntStream.range(0, labels.length).anyMatch(row -> store.weight(row) != 1);
        float[] weights = new float[hasWeights ? labels.length : 0];
        for (int row = 0; row < weights.length; row++) {
            weights[row] = store.weight(row);
        }
        Rows rows = store.arrange(store.rows(Math.max(1, width)), 1);
        return new PackedShard(rows, width, hasSparseRows, labels, labelNames, weights);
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
        return new PackedShard(scaled, width, hasSparseRows, labels, labelNames, weights);
    }

    /** Deals the rows in turn to shards that are evenly spaced round the ring of all, starting at its own. */
    Map<Integer, Shard> deal(int index, int shards) {
        int pieces = Math.min(shards, MOST_PIECES);
        Map<Integer, Shard> dealt = new TreeMap<>();
        for (int piece = 0; piece < pieces; piece++) {
            MemoryRowStore store = new MemoryRowStore();
            copyTo(store, piece, pieces, code -> code);
            dealt.put(
                    (index + Workers.share(shards, piece, pieces)) % shards,
                    of(store, width, hasSparseRows, labelNames));
        }
        return dealt;
    }

    static PackedShard join(List<Shard> pieces) {
        MemoryRowStore store = new MemoryRowStore();
        Labels all = new Labels();
        int width = 0;
        boolean hasSparseRows = false;
        for (Shard each : pieces) {
            PackedShard piece = (PackedShard) each;
            piece.copyTo(store, 0, 1, code -> all.code(piece.labelNames.get(code)));
            width = commonWidth(width, piece.width);
            hasSparseRows |= piece.hasSparseRows;
        }
        return of(store, width, hasSparseRows, all.names());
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
