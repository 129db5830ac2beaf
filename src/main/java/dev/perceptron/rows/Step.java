package dev.perceptron.rows;

import org.jspecify.annotations.Nullable;

/**
 * Scaling, folded into the update so that rows can stay in their own units.
 *
 * @param inverses for each column, 1 over its divisor: a weight moves by its value times this twice; null for all ones
 * @param bias how far the bias moves
 */
@SuppressWarnings("ArrayRecordComponent")
public record Step(float @Nullable [] inverses, double bias) {
    /** No scaling. */
    public static final Step UNIT = new Step(null, 1);
}
