package dev.perceptron.gate;

import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The result of comparing one benchmark's old and new samples. It holds a confidence interval for the ratio of the
 * times, computed with Student's t distribution on their logarithms.
 *
 * @param ratio the new time divided by the old, using geometric means
 * @param low the interval's lower end, or NaN if there are too few samples
 * @param high the interval's upper end, or NaN if there are too few samples
 */
record Verdict(Outcome outcome, double ratio, double low, double high) {
    /**
     * The family-wise error rate: the probability that any interval in a comparison excludes the true ratio. It is
     * divided equally among the benchmarks (the Bonferroni correction).
     */
    static final double FAMILY_ERROR = 0.01;

    static final int MIN_FORKS = 3;

    // The gate's exit codes.
    static final int REGRESSION = 1;
    static final int NOT_COMPARED = 2;
    static final int POSSIBLE_REGRESSION = 3;

    /**
     * Allocation has regressed if new > ALLOCATION_FACTOR × old + ALLOCATION_BYTES. The added bytes allow for noise,
     * but are fewer than the smallest object takes, so one new object in an allocation-free operation is detected.
     */
    private static final double ALLOCATION_FACTOR = 1.25;

    private static final double ALLOCATION_BYTES = 12;

    enum Outcome {
        SLOWER("**slower**", REGRESSION),
        CHANGED_ANSWER("**changed answer**", REGRESSION),
        NEW_ALLOCATION("**new allocation**", REGRESSION),
        POSSIBLY_SLOWER("**possibly slower**", POSSIBLE_REGRESSION),
        FASTER("faster", 0),
        NO_CHANGE("no change", 0),
        INCONCLUSIVE("inconclusive", 0);

        final String label;
        final int exitCode;

        Outcome(String label, int exitCode) {
            this.label = label;
            this.exitCode = exitCode;
        }
    }

    /**
     * The settings of a comparison.
     *
     * @param slowdown the smallest relative slowdown that counts as a regression, such as 0.1 for 10%
     * @param paired whether the i-th old and new samples were measured back to back, so that a paired test can cancel
     *     drift in the machine's speed
     */
    record Rules(double slowdown, boolean paired) {}

    /** Compares one benchmark. {@code benchmarkCount} is the number being compared, for the Bonferroni correction. */
    static Verdict of(Samples before, Samples after, int benchmarkCount, Rules rules) {
        double ratio = after.geometricMean() / before.geometricMean();
        double errorFactor =
                Math.exp(halfWidth(before.logs(), after.logs(), FAMILY_ERROR / benchmarkCount, rules.paired()));
        double low = ratio / errorFactor;
        double high = ratio * errorFactor;
        double limit = 1 + rules.slowdown();
        Outcome outcome = Outcome.INCONCLUSIVE;
        if (!before.answers().isEmpty()
                && !after.answers().isEmpty()
                && !before.answers().equals(after.answers())) {
            outcome = Outcome.CHANGED_ANSWER;
        } else if (after.allocated() > ALLOCATION_FACTOR * before.allocated() + ALLOCATION_BYTES) {
            outcome = Outcome.NEW_ALLOCATION;
        } else if (ratio >= limit) {
            // A measured slowdown always fails the gate. It is proven only if the whole interval is above 1.
            outcome = low > 1 ? Outcome.SLOWER : Outcome.POSSIBLY_SLOWER;
        } else if (high < 1 && ratio <= 1 / limit) {
            outcome = Outcome.FASTER;
        } else if (high < limit) {
            outcome = Outcome.NO_CHANGE; // the interval rules out a regression
        }
        return new Verdict(outcome, ratio, low, high);
    }

    /** Returns the smallest slowdown that would have been significant. */
    double smallestDetectableSlowdown() {
        return high / ratio - 1;
    }

    /**
     * Returns the half-width of the confidence interval for the difference of two means, at level 1 − {@code alpha}.
     */
    private static double halfWidth(double[] before, double[] after, double alpha, boolean paired) {
        if (Math.min(before.length, after.length) < MIN_FORKS) {
            return Double.NaN;
        }
        if (paired) {
            double[] differences = IntStream.range(0, before.length)
                    .mapToDouble(i -> after[i] - before[i])
                    .toArray();
            return halfWidth(StatUtils.variance(differences) / differences.length, differences.length - 1, alpha);
        }
        // Welch's test for unequal variances, with the Welch–Satterthwaite degrees of freedom.
        double a = StatUtils.variance(before) / before.length;
        double b = StatUtils.variance(after) / after.length;
        return halfWidth(a + b, (a + b) * (a + b) / (a * a / (before.length - 1) + b * b / (after.length - 1)), alpha);
    }

    private static double halfWidth(double variance, double degreesOfFreedom, double alpha) {
        return variance == 0
                ? 0
                : new TDistribution(degreesOfFreedom).inverseCumulativeProbability(1 - alpha / 2) * Math.sqrt(variance);
    }
}
