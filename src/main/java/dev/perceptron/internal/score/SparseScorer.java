package dev.perceptron.internal.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routines;

/**
 * One plane over long sparse rows, whose scores are estimated in float. The defined sum is a chain of conversions and
 * additions that the CPU cannot overlap; eight products at a time keep its loads busy.
 *
 * <p>An estimate is off by at most its roundings times 2⁻²⁴ times {@code Σ |w x|}, for which the largest weight and the
 * largest value stand in.
 */
final class SparseScorer extends ColumnMajorScorer {
    static final int GROUP = 8;

    /** With a smaller sum no estimate overflows. */
    private static final double SAFE_SUM = 1e37;

    /** From element {@code n} on, keeps the last {@code n} of a group. */
    private static final float[] KEEP = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};

    private final SparseRows rows;

    /** Falls with each doubt. Where columns differ wildly in size the bound is too loose, and estimates are given up. */
    private long credit = 1024;

    SparseScorer(SparseRows rows, Weights weights, UpdateSums sums, UpdateScale scale, Routines routines) {
        super(rows, weights, sums, scale, routines);
        this.rows = rows;
        largest = Magnitude.largest(weights.values, weights.size());
    }

    @Override
    public void estimate(int row) {
        int entries = rows.entries(row);
        double sum = (double) entries * rows.peak() * Magnitude.toFloat(largest);
        if (entries < GROUP || credit < 0 || !(sum < SAFE_SUM)) {
            errorBound = 0;
            super.estimate(row);
            return;
        }
        credit++;
        double error = (entries / (double) GROUP + 10) * 0x1p-24;
        // The further terms cover second-order errors, the addition of the bias, and products that underflow.
        errorBound = sum * error * (1.01 + error)
                + Math.abs(weights.bias[0]) * 0x1p-50
                + entries * (double) Float.MIN_NORMAL;
        scores[0] = estimate(rows.columns(), rows.values(), rows.firstValue(row), entries, weights.values)
                + weights.bias[0];
    }

    private static float estimate(int[] c, float[] x, int from, int entries, float[] w) {
        float sum = 0;
        int last = from + entries - GROUP;
        int i = from;
        for (; i < last; i += GROUP) {
            float a = x[i] * w[c[i]] + x[i + 1] * w[c[i + 1]];
            float b = x[i + 2] * w[c[i + 2]] + x[i + 3] * w[c[i + 3]];
            float d = x[i + 4] * w[c[i + 4]] + x[i + 5] * w[c[i + 5]];
            float e = x[i + 6] * w[c[i + 6]] + x[i + 7] * w[c[i + 7]];
            sum += (a + b) + (d + e);
        }
        // The last group overlaps the one before, and masks what that has counted: a loop would end unpredictably.
        int left = from + entries - i;
        float rest = 0;
        for (int k = 0; k < GROUP; k++) {
            rest += KEEP[left + k] * x[last + k] * w[c[last + k]];
        }
        return sum + rest;
    }

    @Override
    public double definedScore(int row, int plane) {
        if (errorBound > 0) {
            credit -= 4;
            super.estimate(row);
        }
        return scores[0];
    }
}
