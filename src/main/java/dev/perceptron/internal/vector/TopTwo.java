package dev.perceptron.internal.vector;

/**
 * Finds the two highest scores without branches, which would be mispredicted. Unlike the routines, it can be inlined.
 */
final class TopTwo {
    private TopTwo() {}

    /**
     * Returns the keys of the two highest scores: the highest in the upper 32 bits, and the second in the lower. A key
     * is an int that sorts as the float does, with the low bits in {@code mask} replaced by the score's index. Scores
     * that differ only in those bits may therefore be ranked wrongly.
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
