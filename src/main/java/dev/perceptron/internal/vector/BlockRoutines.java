package dev.perceptron.internal.vector;

/** The loops that score rows against many planes. */
@SuppressWarnings("serial")
public sealed class BlockRoutines extends NotInlined permits VectorBlockRoutines {
    private final DenseRoutines plain = new DenseRoutines();

    BlockRoutines() {}

    /**
     * Estimates {@code out[outOffset + p * Block.ROWS + r]}, the dot product of plane {@code p} of {@code w} with row {@code
     * r}, for the rows from {@code firstRow} on. What lands in the places of other rows means nothing.
     */
    public void dots(
            Block block, int firstRow, float[] w, int wOffset, int stride, int planes, float[] out, int outOffset) {
        for (int r = firstRow; r < block.count; r++) {
            for (int p = 0; p < planes; p++) {
                out[outOffset + p * Block.ROWS + r] =
                        plain.dot(block.values, block.offsets[r], w, wOffset + p * stride, block.lengths[r]);
            }
        }
    }

    /** Estimates {@code Σ |x[i]| sizes[i]}, summed over {@link Block#SHARING} rows {@code x} from {@code row} on. */
    public float absDots(Block block, int row, float[] sizes, int sizesOffset) {
        float sum = 0;
        for (int r = row; r < Math.min(block.count, row + Block.SHARING); r++) {
            sum += plain.absDot(block.values, block.offsets[r], sizes, sizesOffset, block.lengths[r]);
        }
        return sum;
    }

    /**
     * For each row {@code r} of a block's {@link #dots}, writes the highest key to {@code keys[r]}, and the next to {@code
     * keys[Block.ROWS + r]}. A key is a score, {@link #ordered}, with its plane in place of the {@code planeMask} bits.
     */
    public void topTwo(float[] dots, float[] bias, int planes, int planeMask, int[] keys) {
        for (int r = 0; r < Block.ROWS; r++) {
            int best = Integer.MIN_VALUE, second = best;
            for (int p = 0; p < planes; p++) {
                int key = (ordered(Float.floatToRawIntBits(dots[p * Block.ROWS + r] + bias[p])) & ~planeMask) | p;
                second = Math.max(second, Math.min(best, key));
                best = Math.max(best, key);
            }
            keys[r] = best;
            keys[Block.ROWS + r] = second;
        }
    }

    /** Turns a float's bits into an integer that sorts as the float does, and back. */
    public static int ordered(int bits) {
        return bits ^ ((bits >> 31) >>> 1);
    }

    /**
     * {@code out[p] = Σ values[i] table[columns[i] planes + p]}, in double and in the order of {@code i}. What lands in
     * the padding of {@code out} means nothing.
     */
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

    /** {@code out[outOffset + i] = x[xOffset + i]}. */
    public void widen(float[] x, int xOffset, double[] out, int outOffset, int length) {
        for (int i = 0; i < length; i++) {
            out[outOffset + i] = x[xOffset + i];
        }
    }

    /** Does as {@link #combine} for a {@link Routines#GROUP} of dense rows, whose results lie {@code stride} apart. */
    public void combineGroup(double[] x, int width, float[] table, int planes, double[] out, int stride) {
        for (int p = 0; p < planes; p++) {
            double a = 0, b = 0, c = 0, d = 0, e = 0, f = 0;
            for (int i = 0; i < width; i++) {
                double weight = table[i * planes + p];
                a += x[i] * weight;
                b += x[width + i] * weight;
                c += x[2 * width + i] * weight;
                d += x[3 * width + i] * weight;
                e += x[4 * width + i] * weight;
                f += x[5 * width + i] * weight;
            }
            out[p] = a;
            out[stride + p] = b;
            out[2 * stride + p] = c;
            out[3 * stride + p] = d;
            out[4 * stride + p] = e;
            out[5 * stride + p] = f;
        }
    }
}
