package dev.perceptron.gate;

import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * What two sets of samples say about one benchmark: Student's interval for the ratio of their times, on logarithms.
 *
 * @param ratio the new time over the old
 * @param low the interval's lower end; NaN with too few samples
 */
record Verdict(Outcome outcome, double ratio, double low, double high) {
    /** The chance that any of a comparison's intervals misses, shared evenly among them (Bonferroni). */
    static final double FAMILY_ERROR = 0.01;

    static final int FEWEST_FORKS = 3;

    // The gate's exit codes.
    static final int REGRESSION = 1;
    static final int NOT_COMPARED = 2;
    static final int POSSIBLE_REGRESSION = 3;

    /** Allocation is new if it exceeds the old by this factor and by this many bytes, less than any object takes. */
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

        final String words;
        final int exitCode;

        Outcome(String words, int exitCode) {
            this.words = words;
            this.exitCode = exitCode;
        }
    }

    /**
     * How to judge.
     *
     * @param slowdown the smallest slowdown that counts, as in 0.1
     * @param paired whether sample i of each side ran back to back, so that the machine's drift cancels
     */
    record Rules(double slowdown, boolean paired) {}

    /** Judges one of {@code benchmarks} benchmarks. */
    static Verdict of(Samples before, Samples after, int benchmarks, Rules rules) {
        double ratio = after.typical() / before.typical();
        double reach = Math.exp(halfWidth(before.logs(), after.logs(), FAMILY_ERROR / benchmarks, rules.paired()));
        double low = ratio / reach;
        double high = ratio * reach;
        double limit = 1 + rules.slowdown();
        Outcome outcome = Outcome.INCONCLUSIVE;
        if (!before.answers().isEmpty()
                && !after.answers().isEmpty()
                && !before.answers().equals(after.answers())) {
            outcome = Outcome.CHANGED_ANSWER;
        } else if (after.allocated() > ALLOCATION_FACTOR * before.allocated() + ALLOCATION_BYTES) {
            outcome = Outcome.NEW_ALLOCATION;
        } else if (ratio >= limit) {
            // Too few or too noisy samples cannot clear a benchmark that measured slower.
            outcome = low > 1 ? Outcome.SLOWER : Outcome.POSSIBLY_SLOWER;
        } else if (high < 1 && ratio <= 1 / limit) {
            outcome = Outcome.FASTER;
        } else if (high < limit) {
            outcome = Outcome.NO_CHANGE; // only when a slowdown that counts has been ruled out
        }
        return new Verdict(outcome, ratio, low, high);
    }

    /** Returns the smallest slowdown that would have been significant. */
    double smallestVisible() {
        return high / ratio - 1;
    }

    private static double halfWidth(double[] before, double[] after, double error, boolean paired) {
        if (Math.min(before.length, after.length) < FEWEST_FORKS) {
            return Double.NaN;
        }
        if (paired) {
            double[] differences = IntStream.range(0, before.length)
                    .mapToDouble(i -> after[i] - before[i])
                    .toArray();
            return halfWidth(StatUtils.variance(differences) / differences.length, differences.length - 1, error);
        }
        // Welch and Satterthwaite.
        double a = StatUtils.variance(before) / before.length;
        double b = StatUtils.variance(after) / after.length;
        return halfWidth(a + b, (a + b) * (a + b) / (a * a / (before.length - 1) + b * b / (after.length - 1)), error);
    }

    private static double halfWidth(double variance, double freedom, double error) {
        return variance == 0
                ? 0
                : new TDistribution(freedom).inverseCumulativeProbability(1 - error / 2) * Math.sqrt(variance);
    }
}
