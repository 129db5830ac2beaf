package dev.perceptron.internal.score;

import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * One plane over sparse rows, whose scores are estimated in float if they are long. The defined sum is a chain of conversions and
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
    private long credit;

    SparseScorer(SparseRows rows, Trainable model, Routines routines, int visits) {
        super(rows, model, routines);
        this.rows = rows;
        // Estimates start with a pass over the weights.
        double entries = (double) rows.stored() / Math.max(1, rows.count());
        credit = entries >= 2 * GROUP && entries * visits > rows.width() ? 1024 : -1;
        largest = credit < 0 ? 0 : Magnitude.largest(weights.values, weights.size());
    }

    @Override
    public void moveTo(Visits visits, int visit) {
        estimate(visits.order[visit]);
        pointAt(rows, visits.order[visit]);
    }

    @Override
    public int skipClear(Visits visits, int from, double margin) {
        for (int visit = from; visit < visits.end; visit++) {
            int row = visits.order[visit];
            estimate(row);
            if (!(scores[0] * visits.sign(row) > margin + errorBound)) {
                pointAt(rows, row);
                return visit;
            }
        }
        return visits.end;
    }

    private void estimate(int row) {
        int entries = rows.entries(row);
        double sum = (double) entries * rows.peak() * Magnitude.toFloat(largest);
        if (entries < GROUP || credit < 0 || !(sum < SAFE_SUM)) {
            pointAt(rows, row);
            computeDefinedScores();
            return;
        }
        credit++;
        double error = (entries / (double) GROUP + 10) * 0x1p-24;
        // The further terms cover second-order errors, the addition of the bias, and products that underflow.
        errorBound = sum * error * (1.01 + error)
                + Math.abs(weights.bias[0]) * 0x1p-50
                + entries * (double) Float.MIN_NORMAL;
        int from = rows.firstColumn(row);
        scores[0] = weights.bias[0]
                + (rows.areOnes()
                        ? sumOfWeights(rows.columns(), from, entries, weights.values)
                        : dot(rows.columns(), rows.values(), from, entries, weights.values));
    }

    /** Does as {@link #dot} for a row of ones. */
    private static float sumOfWeights(int[] c, int from, int entries, float[] w) {
        float sum = 0;
        int last = from + entries - GROUP;
        int i = from;
        for (; i < last; i += GROUP) {
            sum += ((w[c[i]] + w[c[i + 1]]) + (w[c[i + 2]] + w[c[i + 3]]))
                    + ((w[c[i + 4]] + w[c[i + 5]]) + (w[c[i + 6]] + w[c[i + 7]]));
        }
        int left = from + entries - i;
        float rest = 0;
        for (int k = 0; k < GROUP; k++) {
            rest += KEEP[left + k] * w[c[last + k]];
        }
        return sum + rest;
    }

    private static float dot(int[] c, float[] x, int from, int entries, float[] w) {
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
    public double definedScore(int plane) {
        credit -= errorBound > 0 ? 4 : 0;
        return super.definedScore(plane);
    }
}
