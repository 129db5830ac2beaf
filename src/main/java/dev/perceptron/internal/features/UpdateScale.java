package dev.perceptron.internal.features;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The step sizes of an update. Adding x / divisor² to a weight has the same effect on scores as training on x /
 * divisor, so the rows need not be divided.
 *
 * @param inverses 1 / divisor for each column; null if all are 1
 * @param bias the step of the bias
 */
@SuppressWarnings("ArrayRecordComponent")
public record UpdateScale(float @Nullable [] inverses, double bias) implements Serializable {
    /** No scaling. */
    public static final UpdateScale UNIT = new UpdateScale(null, 1);

    public float inverse(int column) {
        return inverses == null ? 1 : inverses[column];
    }

    /**
     * Returns value / divisor², the change in a weight for an update of size 1. It multiplies by the inverse twice,
     * because the inverse's square may overflow or underflow a float.
     */
    public float step(float value, int column) {
        return inverses == null ? value : value * inverses[column] * inverses[column];
    }
}
