package dev.perceptron.rows;

/** Pulls a range of an array into the cache by reading one word of each 64-byte line. */
final class CacheLines {
    private static final int WORDS = 16;

    private CacheLines() {}

    static int touch(int[] array, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i += WORDS) {
            sum += array[i];
        }
        return from < to ? sum + array[to - 1] : 0;
    }

    static int touch(float[] array, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i += WORDS) {
            sum += Float.floatToRawIntBits(array[i]);
        }
        return from < to ? sum + Float.floatToRawIntBits(array[to - 1]) : 0;
    }
}
