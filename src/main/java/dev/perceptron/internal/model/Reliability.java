package dev.perceptron.internal.model;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Measures of predicted probabilities: their log loss, and a reliability diagram with ten equal bins. */
public final class Reliability {
    private static final int BINS = 10;

    private double loss;
    private final double[] rows = new double[BINS];
    private final double[] predicted = new double[BINS];
    private final double[] observed = new double[BINS];

    /**
     * Adds a row.
     *
     * @param ofTrueClass the probability given to the row's true class, for the log loss
     * @param probability the probability given to some outcome, for the diagram
     * @param isTrue whether that outcome occurred
     */
    public void add(double ofTrueClass, double probability, boolean isTrue) {
        loss -= StrictMath.log(Math.max(ofTrueClass, Math.ulp(1.0)));
        int bin = Math.min(BINS - 1, (int) (probability * BINS));
        rows[bin]++;
        predicted[bin] += probability;
        observed[bin] += isTrue ? 1 : 0;
    }

    public Reliability plus(Reliability other) {
        Reliability both = new Reliability();
        both.loss = loss + other.loss;
        Arrays.setAll(both.rows, bin -> rows[bin] + other.rows[bin]);
        Arrays.setAll(both.predicted, bin -> predicted[bin] + other.predicted[bin]);
        Arrays.setAll(both.observed, bin -> observed[bin] + other.observed[bin]);
        return both;
    }

    /** Returns the mean log loss; NaN without rows. */
    public double logLoss() {
        return loss / Arrays.stream(rows).sum();
    }

    /** Returns {mean predicted probabilities, observed frequencies}, with an element for each bin that has rows. */
    public double[][] curve() {
        int[] used = IntStream.range(0, BINS).filter(bin -> rows[bin] > 0).toArray();
        return new double[][] {
            IntStream.of(used).mapToDouble(bin -> predicted[bin] / rows[bin]).toArray(),
            IntStream.of(used).mapToDouble(bin -> observed[bin] / rows[bin]).toArray()
        };
    }
}
