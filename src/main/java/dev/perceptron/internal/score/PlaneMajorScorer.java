package dev.perceptron.internal.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.CacheLines;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;

/**
 * Each plane's weights side by side, in the rows' slot order, so that a score is a dot and an update an axpy.
 *
 * <p>A float estimate is off by at most its roundings times 2⁻²⁴ times {@code Σ |w x|}. A plane's <em>absDotBound</em> bounds
 * that sum for every row, by way of the columns' peaks. An update merely adds its worst case to the absDotBound, which is
 * measured again when a row falls within the errorBound.
 */
final class PlaneMajorScorer extends LinearScorer {
    /** With a smaller absDotBound no float estimate overflows, even on bytes that are left unshifted. */
    private static final double SAFE_ABS_DOT = 1e30;

    /** From this many multiply-adds on, aligning the weights repays its cost. */
    private static final double WORTH_ALIGNING = 1e7;

    private final DenseRows rows;
    private final int[] slots;
    private final int stride;
    /** The planes, then a row by slot, then that row as an update; each starts a cache line. */
    private final float[] values;

    private final double[] sumValues;
    private final double[] bias;
    private final float[] inverses;
    private final double[] absDotBound;
    private final double growthPerUpdate;
    private final double errorPerAbsDot;
    private boolean boundIsLoose;

    // Where the row and the update are; each is kept for the next plane that needs it.
    private final int expanded;
    private final int delta;
    private int expandedRow = -1;
    private int deltaRow = -1;
    private int length;

    PlaneMajorScorer(
            DenseRows rows, Weights weights, UpdateSums sums, UpdateScale scale, Routines routines, int visits) {
        super(weights, sums, scale, routines);
        this.rows = rows;
        slots = rows.slots();
        stride = CacheLines.whole(rows.peaks().length);
        values = CacheLines.aligned((count + 2L) * stride, (double) visits * count * stride >= WORTH_ALIGNING);
        sumValues = new double[sums.areKept() ? count * stride : 0];
        bias = Arrays.copyOf(weights.bias, count + Routines.PADDING);
        float[] byColumn = scale.inverses();
        inverses = new float[byColumn == null ? 0 : stride];
        expanded = start(count);
        delta = byColumn == null ? expanded : start(count + 1);
        double growth = scale.bias();
        for (int column = 0; column < slots.length; column++) {
            double peak = rows.peaks()[slots[column]];
            if (byColumn != null) {
                inverses[slots[column]] = byColumn[column];
                peak *= byColumn[column];
            }
            growth += peak * peak;
            for (int plane = 0; plane < count; plane++) {
                values[start(plane) + slots[column]] = weights.values[column * count + plane];
                if (sums.areKept()) {
                    sumValues[plane * stride + slots[column]] = sums.values[column * count + plane];
                }
            }
        }
        // Rounding can double a change that is small beside its weight.
        growthPerUpdate = 2.01 * growth;
        // The last factors cover second-order terms, and the absDotBound being an estimate itself.
        double error = (stride / (double) routines.lanes() + 2 * routines.lanes() + 8) * 0x1p-24;
        errorPerAbsDot = error < 0.1 ? error * (1.01 + 4 * error) : Double.POSITIVE_INFINITY;
        absDotBound = new double[count];
        measureBounds();
    }

    private int start(int plane) {
        return CacheLines.FIRST + plane * stride;
    }

    @Override
    public void estimate(int row) {
        if (count == 1) {
            scores[0] = rows.dot(routines, row, values, start(0)) + bias[0];
            return;
        }
        expand(row);
        routines.dots(values, expanded, length, values, start(0), stride, count, bias, scores);
    }

    @Override
    protected void tighten() {
        if (boundIsLoose) {
            measureBounds();
        }
    }

    @Override
    public double definedScore(int row, int plane) {
        expand(row);
        Arrays.fill(values, expanded + length, expanded + stride, 0f);
        int offset = start(plane);
        double sum = 0;
        for (int slot : slots) {
            sum += (double) values[expanded + slot] * values[offset + slot];
        }
        return sum + bias[plane];
    }

    @Override
    public void add(int row, int plane, float amount, long visits) {
        if (inverses.length == 0) {
            rows.addTo(routines, row, amount, values, start(plane));
        } else {
            prepareDelta(row);
            routines.axpy(amount, values, delta, values, start(plane), length);
        }
        bias[plane] += amount * scale.bias();
        if (sums.areKept()) {
            addToSums(row, plane, (double) amount * visits);
        }
        absDotBound[plane] += Math.abs(amount) * growthPerUpdate;
        boundIsLoose = true;
        widenErrorBound(plane);
    }

    @Override
    public void addToSums(int row, int plane, double amount) {
        prepareDelta(row);
        routines.axpy(amount, values, delta, sumValues, plane * stride, length);
        sums.bias[plane] += amount * scale.bias();
    }

    private void expand(int row) {
        if (row != expandedRow) {
            length = CacheLines.whole(rows.expand(routines, row, values, expanded));
            expandedRow = row;
        }
    }

    private void prepareDelta(int row) {
        expand(row);
        if (inverses.length > 0 && row != deltaRow) {
            routines.scaleTwice(values, expanded, inverses, values, delta, length);
            deltaRow = row;
        }
    }

    private void measureBounds() {
        errorBound = Float.MIN_NORMAL * (double) (stride + 1); // for products that underflow
        for (int plane = 0; plane < count; plane++) {
            absDotBound[plane] =
                    routines.absDot(values, start(plane), rows.peaks(), rows.peaks().length) + Math.abs(bias[plane]);
            widenErrorBound(plane);
        }
        boundIsLoose = false;
    }

    private void widenErrorBound(int plane) {
        double needed =
                absDotBound[plane] < SAFE_ABS_DOT ? absDotBound[plane] * errorPerAbsDot : Double.POSITIVE_INFINITY;
        if (needed > errorBound) {
            errorBound = needed;
        }
    }

    @Override
    public void flush() {
        System.arraycopy(bias, 0, weights.bias, 0, count);
        for (int column = 0; column < slots.length; column++) {
            for (int plane = 0; plane < count; plane++) {
                weights.values[column * count + plane] = values[start(plane) + slots[column]];
                if (sums.areKept()) {
                    sums.values[column * count + plane] = sumValues[plane * stride + slots[column]];
                }
            }
        }
    }
}
