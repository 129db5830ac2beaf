package dev.perceptron.internal.model;

import java.util.Arrays;
import java.util.stream.IntStream;

/** How probabilities have fared: their log loss, and in each tenth of their range how often they came true. */
public final class Reliability {
    private static final int BINS = 10;

    private double loss;
    private final double[] rows = new double[BINS];
    private final double[] claimed = new double[BINS];
    private final double[] happened = new double[BINS];

    /** Counts a row: the probability of its own class, and a {@code claim} that came true or not. */
    public void add(double ofOwnClass, double claim, boolean isTrue) {
        loss -= StrictMath.log(Math.max(ofOwnClass, Math.ulp(1.0)));
        int bin = Math.min(BINS - 1, (int) (claim * BINS));
        rows[bin]++;
        claimed[bin] += claim;
        happened[bin] += isTrue ? 1 : 0;
    }

    public Reliability plus(Reliability other) {
        Reliability both = new Reliability();
        both.loss = loss + other.loss;
        Arrays.setAll(both.rows, bin -> rows[bin] + other.rows[bin]);
        Arrays.setAll(both.claimed, bin -> claimed[bin] + other.claimed[bin]);
        Arrays.setAll(both.happened, bin -> happened[bin] + other.happened[bin]);
        return both;
    }

    /** Returns the mean log loss; NaN without rows. */
    public double logLoss() {
        return loss / Arrays.stream(rows).sum();
    }

    /** Returns, for each tenth that has rows, the mean claim and the share that came true. */
    public double[][] curve() {
        int[] used = IntStream.range(0, BINS).filter(bin -> rows[bin] > 0).toArray();
        return new double[][] {
            IntStream.of(used).mapToDouble(bin -> claimed[bin] / rows[bin]).toArray(),
            IntStream.of(used).mapToDouble(bin -> happened[bin] / rows[bin]).toArray()
        };
    }
}
