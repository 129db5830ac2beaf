package dev.perceptron.internal.rows;

/** Sizes of floats as their bits, which compare as cheap integers; a NaN is the largest of all. */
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
        return toFloat(largest);
    }

    public static float toFloat(int magnitude) {
        return Float.intBitsToFloat(magnitude);
    }
}
