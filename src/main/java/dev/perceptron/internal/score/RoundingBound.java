package dev.perceptron.internal.score;

import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;

/**
 * How far a float estimate can be off: at most its roundings, times 2⁻²⁴, times {@code Σ |w x| + |b|}.
 *
 * <p>In training, the columns' peaks bound that sum for every row at once. An update merely adds its worst case to the
 * bound, which is measured again when a row falls within it.
 */
final class RoundingBound {
    /** With a smaller sum no float estimate overflows, even on bytes that are left unshifted. */
    private static final double SAFE_ABS_DOT = 1e30;

    private final PlaneMajorWeights weights;
    private final float[] peaks;
    private final Routines routines;
    private final double[] absDotBound;
    private final double growthPerUpdate;
    private final double errorPerAbsDot;

    /** The planes that have moved since they were measured. */
    private final boolean[] isLoose;

    private boolean anyIsLoose = true;
    private double largest;

    RoundingBound(PlaneMajorWeights weights, float[] peaks, Routines routines) {
        this.weights = weights;
        this.peaks = peaks;
        this.routines = routines;
        double growth = weights.source.scale().bias();
        for (int slot = 0; slot < peaks.length; slot++) {
            double peak = (double) peaks[slot] * weights.values[weights.inverses() + slot];
            growth += peak * peak;
        }
        // Rounding can double a change that is small beside its weight.
        growthPerUpdate = 2.01 * growth;
        errorPerAbsDot = errorPerAbsDot(weights.stride, routines);
        absDotBound = new double[weights.planes];
        isLoose = new boolean[weights.planes];
        Arrays.fill(isLoose, true);
        tighten();
    }

    /** The last factor covers second-order terms, and the sum of sizes being an estimate itself. */
    static double errorPerAbsDot(int terms, Routines routines) {
        double error = (terms / (double) routines.lanes() + 2 * routines.lanes() + 8) * 0x1p-24;
        return error < 0.01 ? error * (1.01 + 32 * error) : Double.POSITIVE_INFINITY;
    }

    /** Returns the bound for an estimate of so many terms. The last term is for products that underflow. */
    static double of(double absDot, double errorPerAbsDot, int terms) {
        return absDot < SAFE_ABS_DOT && errorPerAbsDot < 1
                ? absDot * errorPerAbsDot + Float.MIN_NORMAL * (terms + 1.0)
                : Double.POSITIVE_INFINITY;
    }

    /** Returns the bound for every row and plane. */
    double get() {
        return of(largest, errorPerAbsDot, weights.stride);
    }

    void moved(int plane, float amount) {
        absDotBound[plane] += Math.abs(amount) * growthPerUpdate;
        if (!(absDotBound[plane] <= largest)) {
            largest = absDotBound[plane];
        }
        isLoose[plane] = anyIsLoose = true;
    }

    void tighten() {
        if (!anyIsLoose) {
            return;
        }
        largest = 0;
        for (int plane = 0; plane < isLoose.length; plane++) {
            if (isLoose[plane]) {
                absDotBound[plane] =
                        routines.dense().absDot(weights.values, weights.start(plane), peaks, 0, peaks.length)
                                + Math.abs(weights.bias[plane]);
            }
            isLoose[plane] = false;
            largest = Math.max(largest, absDotBound[plane]);
        }
        anyIsLoose = false;
    }
}
