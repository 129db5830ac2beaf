package dev.perceptron.internal.vector;

/**
 * Every inner loop of the library, unchecked.
 *
 * <p>An <em>estimate</em> may add in any order and fuse as it likes. Every other routine gives the same bits in each
 * implementation: it works element by element, and rounds the product before it adds.
 *
 * <p>Packed rows come in blocks of 16 words that hold 64 bytes. Byte {@code q} of word {@code i} is value {@code 16q +
 * i} of its block, so a shift and a mask turn a vector of words into values that meet contiguous weights.
 */
public interface Routines {
    /** The floats in a cache line, and in the widest vector. */
    int LINE = 16;

    /** The words in a block of a packed row. */
    int BLOCK_WORDS = LINE;

    /** The values in a block of a packed row. */
    int BLOCK_VALUES = 4 * BLOCK_WORDS;

    /** The spare elements that arrays by plane need at their ends, for {@link #dots} and {@link #combine}. */
    int PADDING = 64;

    /** The rows that lie side by side in a tile. */
    int TILE = 128;

    /** Names the implementation for a report. */
    String name();

    /** Returns the float lanes in a vector; a term of an estimate is rounded under {@code n / lanes + 2 lanes + 8} times. */
    int lanes();

    /** Estimates {@code Σ x[i] y[i]}. */
    float dot(float[] x, int xOffset, float[] y, int yOffset, int length);

    /** Does the same for whole lines of an {@code x} that is on its way from memory. */
    default float dotStreamed(float[] x, int xOffset, float[] y, int yOffset, int length) {
        return dot(x, xOffset, y, yOffset, length);
    }

    /** Estimates {@code out[p] = x · w[p] + bias[p]} for {@code planes} rows of {@code w}; the length is whole lines. */
    void dots(
            float[] x,
            int xOffset,
            int length,
            float[] w,
            int wOffset,
            int stride,
            int planes,
            double[] bias,
            double[] out);

    /** Estimates the dot product of a packed row of {@code count} words with {@code w}. */
    float dotPacked(int[] words, int offset, int count, float[] w, int wOffset);

    /** Estimates {@code Σ |w[i]| peaks[i]}. */
    float absDot(float[] w, int wOffset, float[] peaks, int length);

    /** {@code y[i] += a x[i]}. */
    void axpy(float a, float[] x, int xOffset, float[] y, int yOffset, int length);

    /** {@code y[i] += a x[i]}, for a packed row {@code x} of {@code count} words. */
    void axpyPacked(float a, int[] words, int offset, int count, float[] y, int yOffset);

    /** {@code y[i] += a x[i]}, in double. */
    void axpy(double a, float[] x, int xOffset, double[] y, int yOffset, int length);

    /** {@code out[i] = x[i] s[i] s[i]}; two products, since the square alone may not fit a float. */
    void scaleTwice(float[] x, int xOffset, float[] s, float[] out, int outOffset, int length);

    /** {@code peaks[i] = max(peaks[i], |x[i]|)}; a NaN sticks. */
    void raisePeaks(float[] x, int xOffset, float[] peaks, int length);

    /** Writes the {@code 4 count} values of a packed row to {@code out}. */
    void unpack(int[] words, int offset, int count, float[] out, int outOffset);

    /**
     * {@code out[p] = Σ values[i] table[columns[i] planes + p]}, in double and in the order of {@code i}. What lands in
     * the padding of {@code out} means nothing.
     */
    void combine(
            int[] columns,
            int columnOffset,
            float[] values,
            int valueOffset,
            int count,
            float[] table,
            int planes,
            double[] out);

    /**
     * {@code tile[sums + r] += Σ values[i] tile[places[columns[i]] + r]} for at least {@code rows} rows of a tile, in
     * float and in the order of {@code i}. Stops before the first column from {@code limit} on, and returns that entry.
     */
    int tileDots(
            int[] columns, float[] values, int from, int to, int limit, int[] places, float[] tile, int rows, int sums);

    /** Turns at least {@code rows} of a tile's dot products into {@code exp(-gamma (norm + norms[r] - 2 dots[r]))}. */
    void gaussian(float gamma, float norm, float[] norms, float[] dots, int offset, int rows);
}
