package dev.perceptron.internal.vector;

/** The routines as plain loops. They run on any JVM, and start fast. */
final class ScalarRoutines implements Routines {
    static final ScalarRoutines INSTANCE = new ScalarRoutines();

    /** Each byte as a float: a load is cheaper than a scalar conversion. */
    private static final float[] BYTES = new float[256];

    static {
        for (int value = 0; value < BYTES.length; value++) {
            BYTES[value] = value;
        }
    }

    private ScalarRoutines() {}

    @Override
    public String name() {
        return "scalar";
    }

    @Override
    public int lanes() {
        return 1;
    }

    @Override
    public float dot(float[] x, int xOffset, float[] y, int yOffset, int length) {
        // Four sums, because each addition has to wait for the one before it.
        float a = 0, b = 0, c = 0, d = 0;
        int i = 0;
        for (; i < length - 3; i += 4) {
            a += x[xOffset + i] * y[yOffset + i];
            b += x[xOffset + i + 1] * y[yOffset + i + 1];
            c += x[xOffset + i + 2] * y[yOffset + i + 2];
            d += x[xOffset + i + 3] * y[yOffset + i + 3];
        }
        for (; i < length; i++) {
            a += x[xOffset + i] * y[yOffset + i];
        }
        return (a + b) + (c + d);
    }

    @Override
    public void dots(
            float[] x,
            int xOffset,
            int length,
            float[] w,
            int wOffset,
            int stride,
            int planes,
            double[] bias,
            double[] out) {
        for (int p = 0; p < planes; p++) {
            out[p] = dot(x, xOffset, w, wOffset + p * stride, length) + bias[p];
        }
    }

    @Override
    public float dotPacked(int[] words, int offset, int count, float[] w, int wOffset) {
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

    @Override
    public float absDot(float[] w, int wOffset, float[] peaks, int length) {
        float sum = 0;
        for (int i = 0; i < length; i++) {
            sum += Math.abs(w[wOffset + i]) * peaks[i];
        }
        return sum;
    }

    @Override
    public void axpy(float a, float[] x, int xOffset, float[] y, int yOffset, int length) {
        for (int i = 0; i < length; i++) {
            y[yOffset + i] += a * x[xOffset + i];
        }
    }

    @Override
    public void axpyPacked(float a, int[] words, int offset, int count, float[] y, int yOffset) {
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

    @Override
    public void axpy(double a, float[] x, int xOffset, double[] y, int yOffset, int length) {
        for (int i = 0; i < length; i++) {
            y[yOffset + i] += a * x[xOffset + i];
        }
    }

    @Override
    public void scaleTwice(float[] x, int xOffset, float[] s, float[] out, int outOffset, int length) {
        for (int i = 0; i < length; i++) {
            out[outOffset + i] = x[xOffset + i] * s[i] * s[i];
        }
    }

    @Override
    public void raisePeaks(float[] x, int xOffset, float[] peaks, int length) {
        for (int i = 0; i < length; i++) {
            peaks[i] = Math.max(peaks[i], Math.abs(x[xOffset + i]));
        }
    }

    @Override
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

    @Override
    public void combine(
            int[] columns,
            int columnOffset,
            float[] values,
            int valueOffset,
            int count,
            float[] table,
            int planes,
            double[] out) {
        for (int p = 0; p < planes; p += 2) {
            double a = 0, b = 0;
            for (int i = 0; i < count; i++) {
                double value = values[valueOffset + i];
                int at = columns[columnOffset + i] * planes + p;
                a += value * table[at];
                b += value * table[at + 1];
            }
            out[p] = a;
            out[p + 1] = b;
        }
    }

    @Override
    public int tileDots(
            int[] columns,
            float[] values,
            int from,
            int to,
            int limit,
            int[] places,
            float[] tile,
            int rows,
            int sums) {
        int i = from;
        if (rows == 1) {
            float sum = tile[sums];
            for (; i < to && columns[i] < limit; i++) {
                sum += values[i] * tile[places[columns[i]]];
            }
            tile[sums] = sum;
        }
        for (; i < to && columns[i] < limit; i++) {
            axpy(values[i], tile, places[columns[i]], tile, sums, rows);
        }
        return i;
    }

    @Override
    public void gaussian(float gamma, float norm, float[] norms, float[] dots, int offset, int rows) {
        for (int r = 0; r < rows; r++) {
            dots[offset + r] = Exp.of((norms[r] + norm - dots[offset + r] * 2f) * -gamma);
        }
    }
}
