package dev.perceptron.internal.vector;

/**
 * Aligns the data in an array to a cache line, because a vector load that straddles two lines costs double. Java does
 * not say where an array lies, but the G1 collector puts a <em>humongous</em> array (over half a region) at the start
 * of a region and never moves it. So arrays are padded to that size, and their data starts at a known offset.
 */
public final class Alignment {
    /** Half of G1's smallest region, in elements of four bytes. */
    private static final int MIN_HUMONGOUS = 1 << 17;

    private Alignment() {}

    /** The heap's layout. A separate class, so that the JVM's flags are read only when they are first needed. */
    private static final class Heap {
        /** Half a G1 region, in elements of four bytes; 0 under other collectors. */
        static final int HUMONGOUS =
                VmFlags.get("UseG1GC").equals("true") ? (int) (Long.parseLong(VmFlags.get("G1HeapRegionSize")) / 8) : 0;
        /** The size of an array's header. */
        static final int HEADER_BYTES = VmFlags.get("UseCompactObjectHeaders").equals("true")
                ? 12
                : VmFlags.get("UseCompressedClassPointers").equals("false")
                        ? (Runtime.version().feature() < 23 ? 24 : 20)
                        : 16;
    }

    /**
     * Returns the array length needed to hold {@code length} floats or ints from {@link #start} on. The array is padded
     * to humongous size only if {@code work}, the expected multiply-adds, outweighs the cost of zeroing it.
     */
    public static long length(long length, double work) {
        return Math.max(length + Routines.LINE, work >= 1e7 && work >= 20.0 * Heap.HUMONGOUS ? Heap.HUMONGOUS : 0);
    }

    /**
     * Returns the index at which data should start: the first on a cache line, or 0 if the array is too small to be
     * humongous.
     */
    public static int start(int arrayLength) {
        return arrayLength < MIN_HUMONGOUS ? 0 : Routines.LINE - Heap.HEADER_BYTES / Float.BYTES;
    }
}
