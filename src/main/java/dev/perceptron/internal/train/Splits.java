package dev.perceptron.internal.train;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.RowOrder;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Stratified, seeded splits of examples. A split is two ascending arrays of row numbers: the training rows, then the
 * held-out rows.
 */
public final class Splits {
    public record Split(Examples training, Examples heldOut) {
        static Split of(Examples all, int[][] rows, Execution execution) {
            return new Split(part(all, rows[0], execution), part(all, rows[1], execution));
        }
    }

    private Splits() {}

    /**
     * Returns the given rows (in ascending order), laid out for training. With the automatic layout, the rows are
     * packed before the subset is copied, since a packed copy is smaller.
     */
    static Examples part(Examples all, int[] rows, Execution execution) {
        Examples packed =
                execution.layout() == Layout.AUTO ? all.with(all.rows().arranged(execution)) : all;
        return rows.length == all.count() ? packed : packed.subset(rows, execution);
    }

    /** Holds out {@code round(fraction * rows)} rows of each class, but always leaves one of each to train on. */
    static int[][] holdOut(Examples examples, Classes classes, double fraction, long seed) {
        boolean[] held = new boolean[examples.count()];
        for (int[] rows : shuffledByClass(examples, classes, RowOrder.random(seed, RowOrder.HOLD_OUT))) {
            long count = Math.min(rows.length - 1, Math.round(fraction * rows.length));
            for (int i = 0; i < count; i++) {
                held[rows[i]] = true;
            }
        }
        int[][] split = split(held);
        if (split[1].length == 0) {
            throw new IllegalArgumentException(
                    "`validation " + fraction + "` holds out none of the " + held.length + " rows");
        }
        return split;
    }

    /** Assigns each class's shuffled rows to the folds round-robin. Returns a function that builds a fold's split. */
    public static IntFunction<int[][]> folds(Examples examples, Classes classes, int folds, long seed) {
        int[] order = Arrays.stream(shuffledByClass(examples, classes, RowOrder.random(seed, RowOrder.FOLDS)))
                .flatMapToInt(IntStream::of)
                .toArray();
        return fold -> {
            boolean[] held = new boolean[order.length];
            for (int i = fold; i < order.length; i += folds) {
                held[order[i]] = true;
            }
            return split(held);
        };
    }

    private static int[][] split(boolean[] held) {
        return new int[][] {
            IntStream.range(0, held.length).filter(row -> !held[row]).toArray(),
            IntStream.range(0, held.length).filter(row -> held[row]).toArray()
        };
    }

    private static int[][] shuffledByClass(Examples examples, Classes classes, long key) {
        int[] classOf = classes.indicesOf(examples.labelNames());
        int[] counts = new int[classes.size()];
        for (int label : examples.labels()) {
            counts[classOf[label]]++;
        }
        int[][] byClass = new int[counts.length][];
        Arrays.setAll(byClass, c -> new int[counts[c]]);
        for (int row : RowOrder.shuffled(RowOrder.identity(examples.count()), key)) {
            int c = classOf[examples.label(row)];
            byClass[c][--counts[c]] = row;
        }
        return byClass;
    }
}
