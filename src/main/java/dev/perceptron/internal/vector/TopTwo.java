package dev.perceptron.internal.vector;

/** Finds the two highest of some scores without a branch, since one would be unpredictable. Unlike the routines, it can be inlined. */
final class TopTwo {

    private TopTwo() {}

    /**
     * Turns each score into an int that sorts as the float does, with its place in the bits of {@code mask}. Returns the highest such key in the high
     * half, and the second in the low.
     */
    static long of(float[] scores, int offset, int count, int mask) {
        int top = Integer.MIN_VALUE, second = top;
        for (int i = 0; i < count; i++) {
            int bits = Float.floatToRawIntBits(scores[offset + i]);
            int key = ((bits ^ (bits >> 31 >>> 1)) & ~mask) | i;
            second = Math.max(second, Math.min(top, key));
            top = Math.max(top, key);
        }
        return ((long) top << 32) | Integer.toUnsignedLong(second);
    }
}
