package dev.perceptron.internal.rows;

/**
 * The absolute value of a float as its raw bits. These integers have the same order as the values and are cheaper to
 * compare. NaN is larger than all others.
 */
public final class Magnitude {
    private Magnitude() {}

    public static int of(float value) {
        return Float.floatToRawIntBits(value) & Integer.MAX_VALUE;
    }

    /** Returns the largest absolute value among {@code count} values, or a NaN if there is one. */
    public static float largest(float[] values, int from, int count) {
        int largest = 0;
        for (int i = from; i < from + count; i++) {
            largest = Math.max(largest, of(values[i]));
        }
        return Float.intBitsToFloat(largest);
    }
}
