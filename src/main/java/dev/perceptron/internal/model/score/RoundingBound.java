package dev.perceptron.internal.model.score;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * A bound on the rounding error of a float estimate: about {@code roundings * 2⁻²⁴ * absDot}, where
 * {@code absDot = Σ |w x| + |b|}, and {@code roundings} is the most times that any term is rounded. It is derived in
 * docs/vector-api.md.
 *
 * <p>An instance tracks the bound during training. With each column's largest absolute value in place of {@code x}, one
 * {@code absDot} covers all rows. An update just adds its worst case to that, and the sum is measured again only when
 * an estimate is too close to call.
 */
final class RoundingBound {
    /**
     * Below this {@code absDot} no float estimate overflows, even where packed bytes are summed at 2¹⁶ times their
     * value.
     */
    private static final double SAFE_ABS_DOT = 1e30;

    private final IntToDoubleFunction measure;
    private final double growthPerUpdate;
    private final double roundings;
    private final double errorPerAbsDot;

    /** For each plane, an upper bound on {@code Σ |w x| + |b|}. */
    private final double[] absDots;

    /** For each plane, whether it has been updated since its {@code absDot} was measured. */
    private final boolean[] isStale;

    private boolean anyIsStale;
    private double maxAbsDot;

    /**
     * Creates a bound, on which {@link #measureAll} must be called first.
     *
     * @param growth the most that an update by 1 adds to a plane's {@code absDot}
     * @param measure computes a plane's {@code absDot} from the columns' largest absolute values
     */
    RoundingBound(int planes, double roundings, double growth, IntToDoubleFunction measure) {
        this.measure = measure;
        this.roundings = roundings;
        // Rounding can double a change that is small compared with its weight.
        growthPerUpdate = 2.01 * growth;
        errorPerAbsDot = errorPerAbsDot(roundings);
        absDots = new double[planes];
        isStale = new boolean[planes];
    }

    /** The last factor covers second-order terms, and the rounding error of {@code absDot} itself. */
    private static double errorPerAbsDot(double roundings) {
        double error = roundings * 0x1p-24;
        return error < 0.01 ? error * (1.01 + 32 * error) : Double.POSITIVE_INFINITY;
    }

    /** Returns the bound for an estimate in which each term is rounded at most {@code roundings} times. */
    static double of(double absDot, double roundings) {
        return of(absDot, errorPerAbsDot(roundings), roundings);
    }

    /** The last term is for products that underflow. */
    private static double of(double absDot, double errorPerAbsDot, double roundings) {
        return absDot < SAFE_ABS_DOT && errorPerAbsDot < 1
                ? absDot * errorPerAbsDot + Float.MIN_NORMAL * roundings
                : Double.POSITIVE_INFINITY;
    }

    /** Accounts for an update of a plane, and returns the new bound for all rows and planes. */
    double afterUpdate(int plane, float amount) {
        absDots[plane] += Math.abs(amount) * growthPerUpdate;
        maxAbsDot = Math.max(maxAbsDot, absDots[plane]);
        isStale[plane] = anyIsStale = true;
        return of(maxAbsDot, errorPerAbsDot, roundings);
    }

    /** Measures every plane, and returns the bound. */
    double measureAll() {
        Arrays.fill(isStale, true);
        anyIsStale = true;
        return measureStale();
    }

    /** Measures the planes that were updated since they were last measured, and returns the bound. */
    double measureStale() {
        if (anyIsStale) {
            maxAbsDot = 0;
            for (int plane = 0; plane < isStale.length; plane++) {
                if (isStale[plane]) {
                    absDots[plane] = measure.applyAsDouble(plane);
                    isStale[plane] = false;
                }
                maxAbsDot = Math.max(maxAbsDot, absDots[plane]);
            }
            anyIsStale = false;
        }
        return of(maxAbsDot, errorPerAbsDot, roundings);
    }
}
