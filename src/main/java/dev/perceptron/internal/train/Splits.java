package dev.perceptron.internal.train;

import dev.perceptron.internal.rows.MemoryExamples;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Stratified, seeded splits of a data set's rows. Each part keeps the rows in their order. */
public final class Splits {
    @SuppressWarnings("ArrayRecordComponent")
    public record Split(int[] training, int[] heldOut) {}

    private Splits() {}

    /** Holds out the nearest whole share of each class, and always leaves it a row to train on. */
    public static Split holdOut(MemoryExamples data, int[] members, Classes classes, double fraction, long seed) {
        boolean[] held = new boolean[data.size()];
        for (int[] rows : shuffledByClass(data, members, classes, RowOrder.random(seed, RowOrder.HOLD_OUT))) {
            for (int i = 0; i < Math.min(rows.length - 1, Math.round(fraction * rows.length)); i++) {
                held[rows[i]] = true;
            }
        }
        Split split = split(members, held);
        if (split.heldOut().length == 0) {
            throw new IllegalArgumentException(
                    "`validation " + fraction + "` holds out none of the " + members.length + " rows");
        }
        return split;
    }

    /** Deals each class's rows to the folds in turn. A fold's split is made when it is asked for. */
    public static IntFunction<Split> folds(MemoryExamples data, int[] members, Classes classes, int folds, long seed) {
        int[] dealt = Arrays.stream(shuffledByClass(data, members, classes, RowOrder.random(seed, RowOrder.FOLDS)))
                .flatMapToInt(IntStream::of)
                .toArray();
        return fold -> {
            boolean[] held = new boolean[data.size()];
            for (int i = fold; i < dealt.length; i += folds) {
                held[dealt[i]] = true;
            }
            return split(members, held);
        };
    }

    private static Split split(int[] members, boolean[] held) {
        return new Split(
                IntStream.of(members).filter(row -> !held[row]).toArray(),
                IntStream.of(members).filter(row -> held[row]).toArray());
    }

    private static int[][] shuffledByClass(MemoryExamples data, int[] members, Classes classes, long key) {
        int[] classOf = classes.byCode(data);
        int[] counts = new int[classes.size()];
        for (int row : members) {
            counts[classOf[data.labelCode(row)]]++;
        }
        int[][] byClass = new int[counts.length][];
        Arrays.setAll(byClass, c -> new int[counts[c]]);
        for (int row : RowOrder.shuffled(members, key)) {
            int c = classOf[data.labelCode(row)];
            byClass[c][--counts[c]] = row;
        }
        return byClass;
    }
}
