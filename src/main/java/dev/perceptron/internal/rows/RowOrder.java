package dev.perceptron.internal.rows;

/**
 * Stateless random numbers (SplitMix64) and permutations. They depend only on their arguments, so they are the same on
 * every JDK and thread.
 */
public final class RowOrder {
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    // Indices of the random streams that are derived from one seed. Epoch n uses stream n, so these are negative.
    public static final int RANDOM_START = -1;
    public static final int HOLD_OUT = -2;
    public static final int FOLDS = -3;

    private RowOrder() {}

    public static int[] identity(int count) {
        int[] rows = new int[count];
        for (int row = 0; row < count; row++) {
            rows[row] = row;
        }
        return rows;
    }

    /** Returns random number {@code index} of the stream {@code key}. The result can serve as another stream's key. */
    public static long random(long key, long index) {
        long z = key + (index + 1) * GOLDEN;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    /** Like {@link #random}, but from 0 to {@code bound - 1}. */
    static int below(int bound, long key, long index) {
        return (int) (((random(key, index) >>> 32) * bound) >>> 32);
    }

    /** Returns {@code rows} in a uniformly random order (Fisher and Yates, inside out). */
    public static int[] shuffled(int[] rows, long key) {
        int[] order = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            int j = below(i + 1, key, i);
            order[i] = order[j];
            order[j] = rows[i];
        }
        return order;
    }
}
