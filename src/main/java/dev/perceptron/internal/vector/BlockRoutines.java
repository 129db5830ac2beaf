package dev.perceptron.internal.vector;

/** The loops that score rows against many planes. */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
public sealed class BlockRoutines extends NotInlined permits VectorBlockRoutines {

    static final BlockRoutines SCALAR = new BlockRoutines();

    BlockRoutines() {}

    /**
     * Estimates the dot products of some planes of {@code w}, {@code stride} apart, with the rows of a block from {@code firstRow} on. That
     * of plane {@code p} and row {@code r} goes to {@code block.dots[at + p * block.planeStep + r * block.rowStep]}.
     */
    public void dots(Block block, int firstRow, float[] w, int wOffset, int stride, int planes, int at) {
        for (int r = firstRow; r < block.count; r++) {
            for (int p = 0; p < planes; p++) {
                block.dots[at + p * block.planeStep + r * block.rowStep] = DenseRoutines.SCALAR.dot(
                        block.values, block.offsets[r], w, wOffset + p * stride, block.lengths[r]);
            }
        }
    }

    /** Estimates the scores of a block's first row on some planes of {@code w}, {@code stride} apart. */
    public void oneRow(Block block, float[] w, int wOffset, int stride, int planes, double[] bias, double[] out) {
        for (int p = 0; p < planes; p++) {
            out[p] = DenseRoutines.SCALAR.dot(block.values, block.offsets[0], w, wOffset + p * stride, block.lengths[0])
                    + bias[p];
        }
    }

    /** Estimates {@code Σ |x[i]| sizes[i]}, summed over {@link Block#SHARING} rows {@code x} from {@code row} on. */
    public float absDots(Block block, int row, float[] sizes, int sizesOffset) {
        float sum = 0;
        for (int r = row; r < Math.min(block.count, row + Block.SHARING); r++) {
            sum += DenseRoutines.SCALAR.absDot(block.values, block.offsets[r], sizes, sizesOffset, block.lengths[r]);
        }
        return sum;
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

    /** Does as {@link #combine} for {@link Block#SHARING} dense rows, whose results lie {@code stride} apart. */
    public void combineGroup(double[] x, int width, float[] table, int planes, double[] out, int stride) {
        for (int p = 0; p < planes; p++) {
            double a = 0, b = 0, c = 0, d = 0;
            for (int i = 0; i < width; i++) {
                double weight = table[i * planes + p];
                a += x[i] * weight;
                b += x[width + i] * weight;
                c += x[2 * width + i] * weight;
                d += x[3 * width + i] * weight;
            }
            out[p] = a;
            out[stride + p] = b;
            out[2 * stride + p] = c;
            out[3 * stride + p] = d;
        }
    }
}
