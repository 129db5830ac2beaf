package dev.perceptron.internal.features;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Scaling, folded into the update so that rows can stay in their own units.
 *
 * @param inverses for each column, 1 over its divisor: a weight moves by its value times this twice; null for all ones
 * @param bias how far the bias moves
 */
@SuppressWarnings("ArrayRecordComponent")
public record UpdateScale(float @Nullable [] inverses, double bias) implements Serializable {
    /** No scaling. */
    public static final UpdateScale UNIT = new UpdateScale(null, 1);

    public float inverse(int column) {
        return inverses == null ? 1 : inverses[column];
    }

    /** Returns how far an update by 1 moves the weight of a value. It takes two products, since the square alone may not fit a float. */
    public float step(float value, int column) {
        return inverses == null ? value : value * inverses[column] * inverses[column];
    }
}
