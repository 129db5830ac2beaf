package dev.perceptron.internal.rows;

/** Sizes of floats as their bits, which compare as cheap integers; a NaN is the largest of all. */
public final class Magnitude {
    private Magnitude() {}

    public static int of(float value) {
        return Float.floatToRawIntBits(value) & Integer.MAX_VALUE;
    }

    /** Returns the largest among the first {@code count} values. */
    public static int largest(float[] values, int count) {
        int largest = 0;
        for (int i = 0; i < count; i++) {
            // A new largest is rare, so a branch on floats beats a chain of integer maxima.
            if (!(Math.abs(values[i]) <= toFloat(largest))) {
                largest = Math.max(largest, of(values[i]));
            }
        }
        return largest;
    }

    public static float toFloat(int magnitude) {
        return Float.intBitsToFloat(magnitude);
    }
}
