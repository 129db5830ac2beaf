package dev.perceptron.internal.train;

import java.util.BitSet;

/**
 * Detects concept drift with a cumulative sum (CUSUM) test (Page, 1954). Before a row is learned, it compares the
 * predictions of the last weights and of the averaged weights. After drift the last weights are right more often,
 * because they adapt faster.
 */
final class DriftWatch {
    // The sum changes by WIN if only the last weights are right, and by LOSS if only the mean is. It stays between 0
    // and DRIFT_LEVEL, at which drift is reported.
    private static final double WIN = 0.7;
    private static final double LOSS = -1.3;
    private static final double DRIFT_LEVEL = 20;

    /** Below this sum only a sample of rows is tested, since scoring the mean takes as long as learning a row. */
    private static final double WARNING_LEVEL = 3;

    private final int period;
    private double sum;
    private int previousLabel = -1;
    private long eligibleRows;

    /** The classes that have had a row since the sum was last 0. */
    private final BitSet recentClasses = new BitSet();

    /** Tests one eligible row in {@code period} while the sum is below {@link #WARNING_LEVEL}, and every one above. */
    DriftWatch(int period) {
        this.period = period;
    }

    /**
     * Notes the next row's class, and returns whether to pass the row to {@link #detects}. A row is eligible only if
     * its class differs from the previous row's: within a streak of one class, the last weights win through their bias
     * alone, which is not drift.
     */
    boolean shouldTest(int label) {
        boolean isEligible = label != previousLabel;
        previousLabel = label;
        recentClasses.set(label);
        return isEligible && (sum >= WARNING_LEVEL || eligibleRows++ % period == 0);
    }

    /**
     * Adds a row to the test, given its scores under the last weights and under their mean, and returns whether
     * averaging should restart. A restart also needs recent rows of 75% of the classes, since the last weights forget
     * classes that they have not seen lately.
     */
    boolean detects(int label, double[] last, double[] mean) {
        boolean lastIsRight = classOf(last) == label, meanIsRight = classOf(mean) == label;
        if (lastIsRight != meanIsRight) {
            sum = Math.max(0, Math.min(DRIFT_LEVEL, sum + (lastIsRight ? WIN : LOSS)));
        }
        if (sum == 0) {
            recentClasses.clear();
        }
        boolean isDrift = sum == DRIFT_LEVEL && recentClasses.cardinality() >= 0.75 * last.length;
        if (isDrift) {
            sum = WARNING_LEVEL;
        }
        return isDrift;
    }

    private static int classOf(double[] scores) {
        int best = scores.length == 1 && scores[0] >= 0 ? 1 : 0;
        for (int plane = 1; plane < scores.length; plane++) {
            if (scores[plane] > scores[best]) {
                best = plane;
            }
        }
        return best;
    }
}
