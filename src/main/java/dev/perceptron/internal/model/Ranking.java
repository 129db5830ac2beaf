package dev.perceptron.internal.model;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A histogram of scores for one class, from which its ROC and precision-recall curves are computed. For each key, in
 * descending order, it counts the rows of the class, of other classes, and of labels that the model does not know.
 *
 * <p>A key is a score or a probability, encoded as a long that sorts the same way. If there are too many distinct keys,
 * their low bits are dropped until few enough remain. The result does not depend on the order of merging.
 */
public final class Ranking {
    public static final int UNLABELLED = -2;

    private static final long HALF = Double.doubleToLongBits(0.5);

    private final long[] keys;
    private final long[] positives;
    private final long[] negatives;
    private final long[] unknowns;
    private final int maxKeys;
    private int size;
    private int droppedBits;

    private Ranking(int capacity, int maxKeys, int droppedBits) {
        keys = new long[capacity];
        positives = new long[capacity];
        negatives = new long[capacity];
        unknowns = new long[capacity];
        this.maxKeys = maxKeys;
        this.droppedBits = droppedBits;
    }

    /** Returns a score's key. For a non-zero score, {@code keyOf(-score) == ~keyOf(score)}. */
    public static long keyOf(double score) {
        long bits = Double.doubleToLongBits(score + 0);
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    public static double scoreOf(long key) {
        return Double.longBitsToDouble(key < 0 ? key ^ Long.MAX_VALUE : key);
    }

    /**
     * Returns a probability's key. It encodes the distance from the nearer of 0 and 1, so that both ends keep their
     * relative precision when low bits are dropped.
     */
    public static long keyOfProbability(double probability) {
        return probability < 0.5
                ? Double.doubleToLongBits(probability) - HALF
                : HALF - Double.doubleToLongBits(1 - probability);
    }

    public static double probabilityOf(long key) {
        return key < 0 ? Double.longBitsToDouble(Math.max(0, HALF + key)) : 1 - Double.longBitsToDouble(HALF - key);
    }

    /**
     * Builds the ranking for class {@code c}.
     *
     * @param truths each row's class, or -1 for an unknown label, or {@link #UNLABELLED}
     * @param rankedClasses how many classes get a ranking; they share a budget of keys
     */
    public static Ranking of(long[] keys, int[] truths, int c, int rankedClasses) {
        int maxKeys = Math.max(1 << 10, Math.min(1 << 18, (1 << 20) / rankedClasses));
        return sorted(keys, row -> truths[row] == c, maxKeys, 1, 0, 0)
                .plus(sorted(keys, row -> truths[row] == -1, maxKeys, 0, 0, 1))
                .plus(sorted(keys, row -> truths[row] >= 0 && truths[row] != c, maxKeys, 0, 1, 0));
    }

    private static Ranking sorted(
            long[] keys, IntPredicate includes, int maxKeys, int positive, int negative, int unknown) {
        long[] selected = new long[keys.length];
        int count = 0;
        for (int row = 0; row < keys.length; row++) {
            selected[count] = keys[row];
            count += includes.test(row) ? 1 : 0;
        }
        Arrays.sort(selected, 0, count);
        Ranking ranking = new Ranking(count, maxKeys, 0);
        for (int i = count - 1; i >= 0; i--) {
            ranking.append(selected[i], positive, negative, unknown);
        }
        return ranking;
    }

    /** Returns the ranking for the other of two classes: scores are negated, and positives and negatives swapped. */
    public Ranking mirrored() {
        Ranking other = new Ranking(size, maxKeys, droppedBits);
        for (int i = size - 1; i >= 0; i--) {
            other.append(~keys[i], negatives[i], positives[i], unknowns[i]);
        }
        return other;
    }

    private void append(long exactKey, long positive, long negative, long unknown) {
        long key = exactKey & (-1L << droppedBits);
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

    /** Merges two rankings, and drops low bits of the keys if there are then too many. */
    public Ranking plus(Ranking other) {
        Ranking merged = new Ranking(size + other.size, maxKeys, Math.max(droppedBits, other.droppedBits));
        int left = 0, right = 0;
        while (left < size || right < other.size) {
            if (right == other.size || (left < size && keys[left] >= other.keys[right])) {
                merged.append(this, left++);
            } else {
                merged.append(other, right++);
            }
        }
        if (merged.size <= maxKeys) {
            return merged;
        }
        // Find the fewest bits to drop. Two adjacent keys merge once the highest bit in which they differ is dropped,
        // so merges[n] counts the pairs that merge on dropping the nth bit.
        int[] merges = new int[Long.SIZE + 1];
        for (int i = 1; i < merged.size; i++) {
            merges[Long.SIZE - Long.numberOfLeadingZeros(merged.keys[i] ^ merged.keys[i - 1])]++;
        }
        int dropped = 0, remaining = merged.size;
        while (remaining > maxKeys) {
            remaining -= merges[++dropped];
        }
        Ranking coarser = new Ranking(remaining, maxKeys, dropped);
        for (int i = 0; i < merged.size; i++) {
            coarser.append(merged, i);
        }
        return coarser;
    }

    /** Returns infinity, which no row reaches, followed by each key as {@code decode} converts it. */
    public double[] thresholds(LongToDoubleFunction decode) {
        return IntStream.rangeClosed(0, size)
                .mapToDouble(i -> i == 0 ? Double.POSITIVE_INFINITY : decode.applyAsDouble(keys[i - 1]))
                .toArray();
    }

    /** Returns 1, followed by the precision with each key as the threshold. */
    public double[] precisions() {
        double[] precisions = new double[size + 1];
        precisions[0] = 1;
        double truePositives = 0, predicted = 0;
        for (int i = 0; i < size; i++) {
            truePositives += (double) positives[i];
            predicted += (double) (positives[i] + negatives[i] + unknowns[i]);
            precisions[i + 1] = truePositives / predicted;
        }
        return precisions;
    }

    /** Returns the ROC curve as {false positive rates, true positive rates}: (0, 0), then a point for each key. */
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

    /** Returns the average precision: the mean of the precision at each positive row's key. NaN if there are none. */
    public double averagePrecision() {
        double[] precisions = precisions();
        double truePositives = 0, sum = 0;
        for (int i = 0; i < size; i++) {
            truePositives += (double) positives[i];
            sum += (double) positives[i] * precisions[i + 1];
        }
        return sum / truePositives;
    }
}
