package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;

/**
 * The {@link RoundingBound} of a dense row's estimates, for weights that do not change. It takes each column's largest
 * absolute weight, so one pass over the row covers all planes.
 */
final class MeasuredBound {
    final double maxAbsBias;
    private final float[] maxAbsWeights;
    private final Routines routines;

    /** The rows will hold each column at its place in {@code slots}. */
    MeasuredBound(Weights weights, int[] slots, Routines routines) {
        this.routines = routines;
        maxAbsBias = Arrays.stream(weights.bias).map(Math::abs).max().orElse(0);
        maxAbsWeights = new float[weights.width];
        for (int column = 0; column < weights.width; column++) {
            maxAbsWeights[slots[column]] = Magnitude.largest(weights.values, column * weights.planes, weights.planes);
        }
    }

    float maxAbsWeight() {
        return Magnitude.largest(maxAbsWeights, 0, maxAbsWeights.length);
    }

    /** Returns the bound for estimates that keep one sum for each plane. It is infinite if a value is not finite. */
    double of(float[] x, int offset, int length) {
        float absDot = routines.dense(Routine.ABS_DOT, length).absDot(x, offset, maxAbsWeights, 0, length);
        return RoundingBound.of(absDot + maxAbsBias, Routines.tileRoundings(length));
    }
}
