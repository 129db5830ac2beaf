package dev.perceptron.internal.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;

/** Working space that is both bytes and words, the lowest byte of a word first. */
final class WordBytes {
    private byte[] bytes = {};
    private IntBuffer words = IntBuffer.allocate(0);

    /** Returns {@code length} bytes: those of some words, and then zeros. */
    byte[] flatten(int[] source, int from, int to, int length) {
        byte[] flat = room(length);
        words.put(0, source, from, to - from);
        Arrays.fill(flat, 4 * (to - from), length, (byte) 0);
        return flat;
    }

    /** Returns at least {@code length} bytes to fill. */
    byte[] room(int length) {
        if (bytes.length < length) {
            bytes = new byte[length];
            words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        }
        return bytes;
    }

    /** Copies out the first {@code count} words. */
    void copyWords(int[] target, int offset, int count) {
        words.get(0, target, offset, count);
    }
}
