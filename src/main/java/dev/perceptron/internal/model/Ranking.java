package dev.perceptron.internal.model;

import java.util.Arrays;

/**
 * How many rows of each of two classes have each score, from the highest down. Past {@link #MOST} different scores, they
 * lose their last bits until few enough are left, whatever the order in which they came.
 */
public final class Ranking {
    private static final int MOST = 1 << 18;

    private final long[] keys;
    private final long[] positives;
    private final long[] negatives;
    private int size;
    private int lostBits;

    private Ranking(int room, int lostBits) {
        keys = new long[room];
        positives = new long[room];
        negatives = new long[room];
        this.lostBits = lostBits;
    }

    /** Ranks the scores of the positive rows and of the negative ones. */
    public static Ranking of(double[] positive, double[] negative) {
        return of(positive, 1).plus(of(negative, 0));
    }

    private static Ranking of(double[] scores, int isPositive) {
        Arrays.sort(scores);
        Ranking ranking = new Ranking(scores.length, 0);
        for (int i = scores.length - 1; i >= 0; i--) {
            long bits = Double.doubleToLongBits(scores[i] + 0);
            ranking.append(bits < 0 ? bits ^ Long.MAX_VALUE : bits, isPositive, 1 - isPositive);
        }
        return ranking;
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
        Ranking both = new Ranking(size + other.size, Math.max(lostBits, other.lostBits));
        for (int own = 0, others = 0; own < size || others < other.size; ) {
            if (others == other.size || (own < size && keys[own] >= other.keys[others])) {
                both.append(keys[own], positives[own], negatives[own++]);
            } else {
                both.append(other.keys[others], other.positives[others], other.negatives[others++]);
            }
        }
        while (both.size > MOST) {
            int count = both.size;
            both.size = 0;
            both.lostBits++;
            for (int i = 0; i < count; i++) {
                both.append(both.keys[i], both.positives[i], both.negatives[i]);
            }
        }
        return both;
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
        double found = 0;
        double taken = 0;
        double sum = 0;
        for (int i = 0; i < size; i++) {
            found += (double) positives[i];
            taken += (double) (positives[i] + negatives[i]);
            sum += (double) positives[i] * found / taken;
        }
        return sum / found;
    }
}
