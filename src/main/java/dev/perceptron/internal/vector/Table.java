package dev.perceptron.internal.vector;

/**
 * Weights and biases laid out for a tile: column by column, so that a vector holds neighbouring planes and no lanes
 * have to be summed. A weight is {@code values[column * planes + plane]}. Both arrays end with
 * {@link Routines#PADDING}.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Table(float[] values, int planes, float[] bias) {}
