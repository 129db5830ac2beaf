package dev.perceptron.internal.model.score;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * How far a float estimate can be off: at most its roundings, times 2⁻²⁴, times {@code Σ |w x| + |b|}.
 *
 * <p>In training, the columns' peaks bound that sum for every row at once. An update merely adds its worst case to the bound, which is
 * measured again when a row falls within it.
 */
final class RoundingBound {
    /** With a smaller sum no float estimate overflows, even on bytes that are left unshifted. */
    private static final double SAFE_ABS_DOT = 1e30;

    private final IntToDoubleFunction measure;
    private final double growthPerUpdate;
    private final double roundings;
    private final double errorPerAbsDot;

    /** For each plane, a bound on {@code Σ |w x| + |b|}, and whether the plane has moved since that was measured. */
    private final double[] absDots;

    private final boolean[] isLoose;
    private boolean anyIsLoose;
    private double largest;

    /** Takes the way to {@code measure} a plane's sum at the peaks, and the most that an update by 1 adds to it. */
    RoundingBound(int planes, double roundings, double growth, IntToDoubleFunction measure) {
        this.measure = measure;
        this.roundings = roundings;
        growthPerUpdate = 2.01 * growth; // rounding can double a change that is small beside its weight
        errorPerAbsDot = errorPerAbsDot(roundings);
        absDots = new double[planes];
        isLoose = new boolean[planes];
    }

    /** The last factor covers second-order terms, and the sum of sizes being an estimate itself. */
    private static double errorPerAbsDot(double roundings) {
        double error = roundings * 0x1p-24;
        return error < 0.01 ? error * (1.01 + 32 * error) : Double.POSITIVE_INFINITY;
    }

    /** Returns the bound for an estimate in which a term is rounded up to so many times. */
    static double of(double absDot, double roundings) {
        return of(absDot, errorPerAbsDot(roundings), roundings);
    }

    /** The last term is for products that underflow. */
    private static double of(double absDot, double errorPerAbsDot, double roundings) {
        return absDot < SAFE_ABS_DOT && errorPerAbsDot < 1
                ? absDot * errorPerAbsDot + Float.MIN_NORMAL * roundings
                : Double.POSITIVE_INFINITY;
    }

    /** Hears of an update, and returns the bound for every row and plane, as the next two methods do. */
    double moved(int plane, float amount) {
        absDots[plane] += Math.abs(amount) * growthPerUpdate;
        largest = Math.max(largest, absDots[plane]);
        isLoose[plane] = anyIsLoose = true;
        return of(largest, errorPerAbsDot, roundings);
    }

    double measured() {
        Arrays.fill(isLoose, true);
        anyIsLoose = true;
        return tightened();
    }

    double tightened() {
        largest = anyIsLoose ? 0 : largest;
        for (int plane = 0; anyIsLoose && plane < isLoose.length; plane++) {
            absDots[plane] = isLoose[plane] ? measure.applyAsDouble(plane) : absDots[plane];
            isLoose[plane] = false;
            largest = Math.max(largest, absDots[plane]);
        }
        anyIsLoose = false;
        return of(largest, errorPerAbsDot, roundings);
    }
}
