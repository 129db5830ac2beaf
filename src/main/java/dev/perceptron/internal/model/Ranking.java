package dev.perceptron.internal.model;

import java.util.Arrays;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;

/**
 * How many rows of a class, and how many others, have each key, from the highest down. A key is a score or a probability as a long of the same order. Past some number of
 * different keys, they lose their last bits until few enough are left, whatever the order in which they came.
 */
public final class Ranking {
    private static final long HALF = Double.doubleToLongBits(0.5);

    private final long[] keys;
    private final long[] positives;
    private final long[] negatives;
    private final int most;
    private int size;
    private int lostBits;

    private Ranking(int room, int most, int lostBits) {
        keys = new long[room];
        positives = new long[room];
        negatives = new long[room];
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

    /** Ranks each row's key for class {@code c}, which is one of so many that are ranked. A row whose truth is negative is left out. */
    public static Ranking of(long[] keys, int[] truths, int c, int ranked) {
        long[] parted = new long[keys.length];
        int positive = 0, negative = parted.length;
        for (int row = 0; row < keys.length; row++) {
            if (truths[row] >= 0) {
                parted[truths[row] == c ? positive++ : --negative] = keys[row];
            }
        }
        int most = Math.max(1 << 10, Math.min(1 << 18, (1 << 20) / ranked));
        return sorted(parted, 0, positive, 1, most).plus(sorted(parted, negative, parted.length, 0, most));
    }

    private static Ranking sorted(long[] keys, int from, int to, int isPositive, int most) {
        Arrays.sort(keys, from, to);
        Ranking ranking = new Ranking(to - from, most, 0);
        for (int i = to - 1; i >= from; i--) {
            ranking.append(keys[i], isPositive, 1 - isPositive);
        }
        return ranking;
    }

    /** Returns the ranking of the other rows, by the negated scores. */
    public Ranking mirrored() {
        Ranking other = new Ranking(size, most, lostBits);
        for (int i = size - 1; i >= 0; i--) {
            other.append(~keys[i], negatives[i], positives[i]);
        }
        return other;
    }

    private void append(long exactKey, long positive, long negative) {
        long key = exactKey & (-1L << lostBits);
        if (size == 0 || keys[size - 1] != key) {
            keys[size] = key;
            positives[size] = 0;
            negatives[size++] = 0;
        }
        positives[size - 1] += positive;
        negatives[size - 1] += negative;
    }

    public Ranking plus(Ranking other) {
        Ranking both = new Ranking(size + other.size, most, Math.max(lostBits, other.lostBits));
        for (int own = 0, others = 0; own < size || others < other.size; ) {
            if (others == other.size || (own < size && keys[own] >= other.keys[others])) {
                both.append(keys[own], positives[own], negatives[own++]);
            } else {
                both.append(other.keys[others], other.positives[others], other.negatives[others++]);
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
            fewer.append(both.keys[i], both.positives[i], both.negatives[i]);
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
            taken += (double) (positives[i] + negatives[i]);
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
