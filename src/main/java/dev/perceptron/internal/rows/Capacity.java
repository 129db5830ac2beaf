package dev.perceptron.internal.rows;

/** Computes array lengths without integer overflow. */
public final class Capacity {
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 1024;

    private Capacity() {}

    /** Returns {@code length}, or fails as the JDK's collections do if no array can be that long. */
    public static int of(long length) {
        if (length > LONGEST_ARRAY) {
            throw new OutOfMemoryError(length + " values do not fit in one array");
        }
        return (int) length;
    }

    /** Returns a length of at least {@code needed} that leaves room to grow. */
    public static int grown(long needed) {
        return (int) Math.min(LONGEST_ARRAY, of(needed) + needed / 2 + 16);
    }
}
