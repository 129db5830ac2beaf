package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.BLOCK_WORDS;

/**
 * The loops over packed rows. These come in blocks of 16 words that hold 64 bytes. Byte {@code q} of word {@code i} is
 * value {@code 16q + i} of its block, so a shift and a mask turn a vector of words into values that meet contiguous
 * weights.
 */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
public sealed class PackedRoutines extends NotInlined permits VectorPackedRoutines {
    /** Each byte as a float: a load is cheaper than a scalar conversion. */
    private static final float[] BYTES = new float[256];

    static {
        for (int value = 0; value < BYTES.length; value++) {
            BYTES[value] = value;
        }
    }

    static final PackedRoutines SCALAR = new PackedRoutines();

    PackedRoutines() {}

    /** Returns the first visit from {@code from} on whose row is not clearly right, or the visits' end. */
    public int skipClear(int[] words, int[] starts, float[] w, int wOffset, Visits visits, int from) {
        for (int i = from; i < visits.end; i++) {
            int row = visits.order[i];
            visits.estimate = dot(words, starts[row], starts[row + 1] - starts[row], w, wOffset);
            if (!visits.isClear(row, visits.estimate)) {
                return i;
            }
        }
        return visits.end;
    }

    private static float dot(int[] words, int offset, int count, float[] w, int wOffset) {
        float a = 0, b = 0, c = 0, d = 0;
        for (int block = 0; block < count; block += BLOCK_WORDS) {
            for (int i = 0; i < BLOCK_WORDS; i++) {
                int word = words[offset + block + i];
                int at = wOffset + 4 * block + i;
                a += BYTES[word & 0xFF] * w[at];
                b += BYTES[(word >>> 8) & 0xFF] * w[at + BLOCK_WORDS];
                c += BYTES[(word >>> 16) & 0xFF] * w[at + 2 * BLOCK_WORDS];
                d += BYTES[word >>> 24] * w[at + 3 * BLOCK_WORDS];
            }
        }
        return (a + b) + (c + d);
    }

    /** {@code y[i] += a x[i]}, for a row {@code x} of {@code count} words. */
    public void axpy(float a, int[] words, int offset, int count, float[] y, int yOffset) {
        for (int block = 0; block < count; block += BLOCK_WORDS) {
            for (int i = 0; i < BLOCK_WORDS; i++) {
                int word = words[offset + block + i];
                int at = yOffset + 4 * block + i;
                y[at] += a * BYTES[word & 0xFF];
                y[at + BLOCK_WORDS] += a * BYTES[(word >>> 8) & 0xFF];
                y[at + 2 * BLOCK_WORDS] += a * BYTES[(word >>> 16) & 0xFF];
                y[at + 3 * BLOCK_WORDS] += a * BYTES[word >>> 24];
            }
        }
    }

    /** Writes the {@code 4 count} values of a row to {@code out}. */
    public void unpack(int[] words, int offset, int count, float[] out, int outOffset) {
        for (int block = 0; block < count; block += BLOCK_WORDS) {
            for (int i = 0; i < BLOCK_WORDS; i++) {
                int word = words[offset + block + i];
                int at = outOffset + 4 * block + i;
                out[at] = BYTES[word & 0xFF];
                out[at + BLOCK_WORDS] = BYTES[(word >>> 8) & 0xFF];
                out[at + 2 * BLOCK_WORDS] = BYTES[(word >>> 16) & 0xFF];
                out[at + 3 * BLOCK_WORDS] = BYTES[word >>> 24];
            }
        }
    }
}
