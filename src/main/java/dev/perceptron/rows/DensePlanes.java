package dev.perceptron.rows;

import dev.perceptron.simd.Routines;
import java.util.Arrays;

/**
 * Each plane's weights side by side, in the rows' slot order, so that a score is a dot and an update an axpy.
 *
 * <p>A float estimate is off by at most its roundings times 2⁻²⁴ times {@code Σ |w x|}. A plane's <em>reach</em> bounds
 * that sum for every row, by way of the columns' peaks. An update merely adds its worst case to the reach, which is
 * measured again when a row falls within the slack.
 */
final class DensePlanes extends LinearPlanes {
    /** With a smaller reach no float estimate overflows, even on bytes that are left unshifted. */
    private static final double SAFE_REACH = 1e30;

    /** From this many multiply-adds on, aligning the weights repays its cost. */
    private static final double WORTH_ALIGNING = 1e7;

    private final DenseRows rows;
    private final int[] slots;
    private final int stride;
    /** The planes, then a row by slot, then that row as an update; each starts a cache line. */
    private final float[] values;

    private final double[] late;
    private final double[] bias;
    private final float[] inverses;
    private final double[] reach;
    private final double reachPerUpdate;
    private final double slackPerReach;
    private boolean reachIsLoose;

    // Where the row and the update are; each is kept for the next plane that needs it.
    private final int expanded;
    private final int delta;
    private int expandedRow = -1;
    private int deltaRow = -1;
    private int length;

    DensePlanes(DenseRows rows, Weights weights, Step step, Routines routines, int visits) {
        super(weights, step, routines);
        this.rows = rows;
        slots = rows.slots();
        stride = CacheLines.whole(rows.peaks().length);
        values = CacheLines.aligned((count + 2L) * stride, (double) visits * count * stride >= WORTH_ALIGNING);
        late = new double[weights.keepsLate() ? count * stride : 0];
        bias = Arrays.copyOf(weights.bias, count + Routines.PADDING);
        float[] byColumn = step.inverses();
        inverses = new float[byColumn == null ? 0 : stride];
        expanded = start(count);
        delta = byColumn == null ? expanded : start(count + 1);
        double growth = step.bias();
        for (int column = 0; column < slots.length; column++) {
            double peak = rows.peaks()[slots[column]];
            if (byColumn != null) {
                inverses[slots[column]] = byColumn[column];
                peak *= byColumn[column];
            }
            growth += peak * peak;
            for (int plane = 0; plane < count; plane++) {
                values[start(plane) + slots[column]] = weights.values[column * count + plane];
                if (late.length > 0) {
                    late[plane * stride + slots[column]] = weights.late[column * count + plane];
                }
            }
        }
        // Rounding can double a change that is small beside its weight.
        reachPerUpdate = 2.01 * growth;
        // The last factors cover second-order terms, and the reach being an estimate itself.
        double error = (stride / (double) routines.lanes() + 2 * routines.lanes() + 8) * 0x1p-24;
        slackPerReach = error < 0.1 ? error * (1.01 + 4 * error) : Double.POSITIVE_INFINITY;
        reach = new double[count];
        measureReach();
    }

    private int start(int plane) {
        return CacheLines.FIRST + plane * stride;
    }

    @Override
    public void look(int row) {
        if (count == 1) {
            scores[0] = rows.dot(routines, row, values, start(0)) + bias[0];
            return;
        }
        expand(row);
        routines.dots(values, expanded, length, values, start(0), stride, count, bias, scores);
    }

    @Override
    protected void tighten() {
        if (reachIsLoose) {
            measureReach();
        }
    }

    @Override
    public double exact(int row, int plane) {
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
        bias[plane] += amount * step.bias();
        if (late.length > 0) {
            tally(row, plane, (double) amount * visits);
        }
        reach[plane] += Math.abs(amount) * reachPerUpdate;
        reachIsLoose = true;
        widenSlack(plane);
    }

    @Override
    public void tally(int row, int plane, double amount) {
        prepareDelta(row);
        routines.axpy(amount, values, delta, late, plane * stride, length);
        weights.lateBias[plane] += amount * step.bias();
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

    private void measureReach() {
        slack = Float.MIN_NORMAL * (double) (stride + 1); // for products that underflow
        for (int plane = 0; plane < count; plane++) {
            reach[plane] =
                    routines.absDot(values, start(plane), rows.peaks(), rows.peaks().length) + Math.abs(bias[plane]);
            widenSlack(plane);
        }
        reachIsLoose = false;
    }

    private void widenSlack(int plane) {
        double needed = reach[plane] < SAFE_REACH ? reach[plane] * slackPerReach : Double.POSITIVE_INFINITY;
        if (needed > slack) {
            slack = needed;
        }
    }

    @Override
    public void flush() {
        System.arraycopy(bias, 0, weights.bias, 0, count);
        for (int column = 0; column < slots.length; column++) {
            for (int plane = 0; plane < count; plane++) {
                weights.values[column * count + plane] = values[start(plane) + slots[column]];
                if (late.length > 0) {
                    weights.late[column * count + plane] = late[plane * stride + slots[column]];
                }
            }
        }
    }
}
