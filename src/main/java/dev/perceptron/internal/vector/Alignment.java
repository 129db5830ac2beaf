package dev.perceptron.internal.vector;

/**
 * Starts data on a cache line: a vector load that straddles two lines costs double. Only a huge array has a known place.
 * G1 puts one of over half a region at the start of a region, and leaves it there.
 */
public final class Alignment {
    /** Half of G1's smallest region, in elements of four bytes. */
    private static final int SMALLEST_HUGE = 1 << 17;

    private Alignment() {}

    private static final class Heap {
        static final int HUGE =
                VmFlags.get("UseG1GC").equals("true") ? (int) (Long.parseLong(VmFlags.get("G1HeapRegionSize")) / 8) : 0;
        static final int HEADER_BYTES = VmFlags.get("UseCompactObjectHeaders").equals("true")
                ? 12
                : VmFlags.get("UseCompressedClassPointers").equals("false")
                        ? (Runtime.version().feature() < 23 ? 24 : 20)
                        : 16;
    }

    /**
     * Returns the length of an array that holds {@code length} floats or ints from {@link #start} on. It is made huge if
     * {@code work} multiply-adds repay clearing it.
     */
    public static long length(long length, double work) {
        return Math.max(length + Routines.LINE, work >= 1e7 && work >= 20.0 * Heap.HUGE ? Heap.HUGE : 0);
    }

    /** Returns the first element that starts a cache line, if an array of this length is huge. */
    public static int start(int arrayLength) {
        return arrayLength < SMALLEST_HUGE ? 0 : Routines.LINE - Heap.HEADER_BYTES / Float.BYTES;
    }
}
