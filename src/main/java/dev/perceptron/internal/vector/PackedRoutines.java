package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.BLOCK_WORDS;

/**
 * The scalar loops over packed rows, which store each value in a byte. A row consists of blocks of 16 ints
 * (<em>words</em>) that hold 64 values. Byte {@code q} of word {@code i} is value {@code 16q + i} of its block, so a
 * shift and a mask turn a vector of words into consecutive values, with no shuffle.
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

    /**
     * Like {@link DenseRoutines#skipCorrect}. Row {@code r} is the words from {@code starts[r]} up to
     * {@code starts[r + 1]}.
     */
    public int skipCorrect(int[] words, int[] starts, float[] w, int wOffset, Visits visits, int from) {
        for (int i = from; i < visits.end; i++) {
            int row = visits.order[i];
            visits.estimate = dot(words, starts[row], starts[row + 1] - starts[row], w, wOffset);
            if (!visits.isClearlyCorrect(row, visits.estimate)) {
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
                int pos = wOffset + 4 * block + i;
                a += BYTES[word & 0xFF] * w[pos];
                b += BYTES[(word >>> 8) & 0xFF] * w[pos + BLOCK_WORDS];
                c += BYTES[(word >>> 16) & 0xFF] * w[pos + 2 * BLOCK_WORDS];
                d += BYTES[word >>> 24] * w[pos + 3 * BLOCK_WORDS];
            }
        }
        return (a + b) + (c + d);
    }

    /** {@code y[i] += a x[i]}, for a row {@code x} of {@code count} words. */
    public void axpy(float a, int[] words, int offset, int count, float[] y, int yOffset) {
        for (int block = 0; block < count; block += BLOCK_WORDS) {
            for (int i = 0; i < BLOCK_WORDS; i++) {
                int word = words[offset + block + i];
                int pos = yOffset + 4 * block + i;
                y[pos] += a * BYTES[word & 0xFF];
                y[pos + BLOCK_WORDS] += a * BYTES[(word >>> 8) & 0xFF];
                y[pos + 2 * BLOCK_WORDS] += a * BYTES[(word >>> 16) & 0xFF];
                y[pos + 3 * BLOCK_WORDS] += a * BYTES[word >>> 24];
            }
        }
    }

    /** Writes the {@code 4 * count} values of a row of {@code count} words to {@code out}. */
    public void unpack(int[] words, int offset, int count, float[] out, int outOffset) {
        for (int block = 0; block < count; block += BLOCK_WORDS) {
            for (int i = 0; i < BLOCK_WORDS; i++) {
                int word = words[offset + block + i];
                int pos = outOffset + 4 * block + i;
                out[pos] = BYTES[word & 0xFF];
                out[pos + BLOCK_WORDS] = BYTES[(word >>> 8) & 0xFF];
                out[pos + 2 * BLOCK_WORDS] = BYTES[(word >>> 16) & 0xFF];
                out[pos + 3 * BLOCK_WORDS] = BYTES[word >>> 24];
            }
        }
    }
}
