package dev.perceptron.internal.model;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;

/**
 * How many rows of a class, of the other classes, and of labels that the model does not know have each key, from the highest down. A key is a score or a probability as a long of the same order. Past some number of
 * different keys, they lose their last bits until few enough are left, whatever the order in which they came.
 */
public final class Ranking {
    public static final int UNLABELLED = -2;

    private static final long HALF = Double.doubleToLongBits(0.5);

    private final long[] keys;
    private final long[] positives;
    private final long[] negatives;
    private final long[] unknowns;
    private final int most;
    private int size;
    private int lostBits;

    private Ranking(int room, int most, int lostBits) {
        keys = new long[room];
        positives = new long[room];
        negatives = new long[room];
        unknowns = new long[room];
        this.most = most;
        this.lostBits = lostBits;
    }

    /** Returns a score's key. That of the negated score is its complement. */
    public static long keyOf(double score) {
        long bits = Double.doubleToLongBits(score + 0);
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    public static double scoreOf(long key) {
        return Double.longBitsToDouble(key < 0 ? key ^ Long.MAX_VALUE : key);
    }

    /** Returns a probability's key. It is measured from the nearer of 0 and 1, so that losing bits leaves both ends their detail. */
    public static long keyOfProbability(double probability) {
        return probability < 0.5
                ? Double.doubleToLongBits(probability) - HALF
                : HALF - Double.doubleToLongBits(1 - probability);
    }

    public static double probabilityOf(long key) {
        return key < 0 ? Double.longBitsToDouble(Math.max(0, HALF + key)) : 1 - Double.longBitsToDouble(HALF - key);
    }

    /** Ranks each row's key for class {@code c}, which is one of so many that are ranked. A truth is a class, -1 for an unknown label, or {@link #UNLABELLED}. */
    public static Ranking of(long[] keys, int[] truths, int c, int ranked) {
        int most = Math.max(1 << 10, Math.min(1 << 18, (1 << 20) / ranked));
        return sorted(keys, row -> truths[row] == c, most, 1, 0, 0)
                .plus(sorted(keys, row -> truths[row] == -1, most, 0, 0, 1))
                .plus(sorted(keys, row -> truths[row] >= 0 && truths[row] != c, most, 0, 1, 0));
    }

    private static Ranking sorted(long[] keys, IntPredicate takes, int most, int positive, int negative, int unknown) {
        long[] taken = new long[keys.length];
        int count = 0;
        for (int row = 0; row < keys.length; row++) {
            taken[count] = keys[row];
            count += takes.test(row) ? 1 : 0;
        }
        Arrays.sort(taken, 0, count);
        Ranking ranking = new Ranking(count, most, 0);
        for (int i = count - 1; i >= 0; i--) {
            ranking.append(taken[i], positive, negative, unknown);
        }
        return ranking;
    }

    /** Returns the ranking of the other rows, by the negated scores. */
    public Ranking mirrored() {
        Ranking other = new Ranking(size, most, lostBits);
        for (int i = size - 1; i >= 0; i--) {
            other.append(~keys[i], negatives[i], positives[i], unknowns[i]);
        }
        return other;
    }

    private void append(long exactKey, long positive, long negative, long unknown) {
        long key = exactKey & (-1L << lostBits);
        if (size == 0 || keys[size - 1] != key) {
            keys[size] = key;
            size++;
        }
        positives[size - 1] += positive;
        negatives[size - 1] += negative;
        unknowns[size - 1] += unknown;
    }

    private void append(Ranking from, int i) {
        append(from.keys[i], from.positives[i], from.negatives[i], from.unknowns[i]);
    }

    public Ranking plus(Ranking other) {
        Ranking both = new Ranking(size + other.size, most, Math.max(lostBits, other.lostBits));
        int own = 0, others = 0;
        while (own < size || others < other.size) {
            if (others == other.size || (own < size && keys[own] >= other.keys[others])) {
                both.append(this, own++);
            } else {
                both.append(other, others++);
            }
        }
        if (both.size <= most) {
            return both;
        }
        // Two neighbours stay apart for as long as the highest bit in which they differ is kept.
        int[] apart = new int[Long.SIZE + 1];
        for (int i = 1; i < both.size; i++) {
            apart[Long.SIZE - Long.numberOfLeadingZeros(both.keys[i] ^ both.keys[i - 1])]++;
        }
        int lost = 0, left = both.size;
        while (left > most) {
            left -= apart[++lost];
        }
        Ranking fewer = new Ranking(left, most, lost);
        for (int i = 0; i < both.size; i++) {
            fewer.append(both, i);
        }
        return fewer;
    }

    /** Returns what each key stands for, after a first infinity that no row reaches. */
    public double[] thresholds(LongToDoubleFunction meaning) {
        return IntStream.rangeClosed(0, size)
                .mapToDouble(i -> i == 0 ? Double.POSITIVE_INFINITY : meaning.applyAsDouble(keys[i - 1]))
                .toArray();
    }

    /** Returns the precision among the rows that reach each key, after a first 1. */
    public double[] precisions() {
        double[] precisions = new double[size + 1];
        precisions[0] = 1;
        double found = 0, taken = 0;
        for (int i = 0; i < size; i++) {
            found += (double) positives[i];
            taken += (double) (positives[i] + negatives[i] + unknowns[i]);
            precisions[i + 1] = found / taken;
        }
        return precisions;
    }

    /** Returns the shares of the negative and of the positive rows that reach each score, after a first point of 0 and 0. */
    public double[][] roc() {
        double[][] curve = {new double[size + 1], new double[size + 1]};
        for (int i = 0; i < size; i++) {
            curve[0][i + 1] = curve[0][i] + (double) negatives[i];
            curve[1][i + 1] = curve[1][i] + (double) positives[i];
        }
        for (double[] counts : curve) {
            Arrays.setAll(counts, i -> counts[i] / counts[size]);
        }
        return curve;
    }

    /** Returns the area under the ROC curve; NaN unless both classes occur. */
    public double auc() {
        double[][] curve = roc();
        double area = size == 0 ? Double.NaN : 0;
        for (int i = 0; i < size; i++) {
            area += (curve[0][i + 1] - curve[0][i]) * (curve[1][i + 1] + curve[1][i]) / 2;
        }
        return area;
    }

    /** Returns the mean precision at the positive rows' scores; NaN without any. */
    public double averagePrecision() {
        double[] precisions = precisions();
        double found = 0, sum = 0;
        for (int i = 0; i < size; i++) {
            found += (double) positives[i];
            sum += (double) positives[i] * precisions[i + 1];
        }
        return sum / found;
    }
}
