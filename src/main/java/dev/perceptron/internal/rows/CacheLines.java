package dev.perceptron.internal.rows;

import static dev.perceptron.internal.vector.Routines.LINE;

/** What little Java lets a program do about 64-byte cache lines. */
public final class CacheLines {
    /** The first element of an {@link #aligned} array that starts a line: the array's header takes 16 bytes. */
    public static final int FIRST = 12;

    /** Over half a G1 region, for heaps of up to 8 GiB. */
    public static final int HUGE = (1 << 19) + 1024;

    private CacheLines() {}

    /**
     * Returns room for {@code length} floats from {@link #FIRST} on. A vector load that straddles two lines costs double,
     * and only a huge array has a known place: G1 puts it at the start of a region, and leaves it there. If the array is
     * {@code hot} enough to be worth 2 MiB it is made so; with another collector nothing is gained, and nothing else lost.
     */
    public static float[] aligned(long length, boolean hot) {
        return new float[Capacity.of(Math.max(FIRST + length, hot ? HUGE : 0))];
    }

    /** Rounds a length up to whole lines. */
    public static int whole(int length) {
        return (length + LINE - 1) & -LINE;
    }

    /** Pulls a range into the cache by reading one word of each line. */
    static int touch(int[] array, int from, int to) {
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
