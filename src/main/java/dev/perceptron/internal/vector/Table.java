package dev.perceptron.internal.vector;

/**
 * Planes for a tile, column by column, so that a vector holds neighbouring planes and no lanes have to be summed. The weight of a column in a plane
 * is {@code values[column * planes + plane]}. Both arrays end with {@link Routines#PADDING}.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Table(float[] values, int planes, float[] bias) {}
