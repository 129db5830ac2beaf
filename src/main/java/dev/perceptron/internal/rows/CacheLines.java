package dev.perceptron.internal.rows;

import static dev.perceptron.internal.vector.Routines.LINE;

/** Rounding to cache lines, and fetching them. */
public final class CacheLines {
    private CacheLines() {}

    /** Rounds a length up to whole lines. */
    public static int whole(int length) {
        return (length + LINE - 1) & -LINE;
    }

    /** Pulls a range into the cache by reading one word of each line. */
    public static int touch(int[] array, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i += LINE) {
            sum += array[i];
        }
        return from < to ? sum + array[to - 1] : 0;
    }

    static int touch(float[] array, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i += LINE) {
            sum += Float.floatToRawIntBits(array[i]);
        }
        return from < to ? sum + Float.floatToRawIntBits(array[to - 1]) : 0;
    }
}
