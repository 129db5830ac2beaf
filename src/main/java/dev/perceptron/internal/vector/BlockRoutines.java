package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

/**
 * The loops that score rows against many planes. Each row's results end with {@link Routines#PADDING}; what lands there means nothing. A <em>block</em> is the rows of {@code x} that start at {@code rows}, which are a multiple of {@link Routines#BLOCK_ROWS}; only the first {@code count} matter. The array of its results has an equal part for each row.
 */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
public sealed class BlockRoutines extends NotInlined permits VectorBlockRoutines {
    static final BlockRoutines SCALAR = new BlockRoutines();

    BlockRoutines() {}

    /** Estimates the scores of a block. Each is summed in column order, so a term is rounded up to {@code length + 1} times. */
    public void tile(float[] x, int[] rows, int count, int length, Table table, float[] out) {
        int stride = out.length / rows.length, planes = table.planes();
        float[] w = table.values(), bias = table.bias();
        for (int r = 0; r < count; r += 2) {
            for (int p = 0, x0 = rows[r], x1 = rows[r + 1]; p < planes; p += 4) {
                float a0 = bias[p], a1 = bias[p + 1], a2 = bias[p + 2], a3 = bias[p + 3];
                float b0 = a0, b1 = a1, b2 = a2, b3 = a3;
                for (int i = 0, at = p; i < length; i++, at += planes) {
                    float a = x[x0 + i], b = x[x1 + i];
                    a0 += a * w[at];
                    b0 += b * w[at];
                    a1 += a * w[at + 1];
                    b1 += b * w[at + 1];
                    a2 += a * w[at + 2];
                    b2 += b * w[at + 2];
                    a3 += a * w[at + 3];
                    b3 += b * w[at + 3];
                }
                store(out, r * stride + p, a0, a1, a2, a3);
                store(out, (r + 1) * stride + p, b0, b1, b2, b3);
            }
        }
    }

    static void store(float[] out, int at, float a, float b, float c, float d) {
        out[at] = a;
        out[at + 1] = b;
        out[at + 2] = c;
        out[at + 3] = d;
    }

    /** Writes the dot products of a block with weights that lie as in a {@link Table}, each summed in double and in column order. */
    public void tile(float[] x, int[] rows, int count, int length, float[] table, int planes, double[] out) {
        int stride = out.length / BLOCK_ROWS;
        for (int r = 0; r < count; r += 4) {
            int x0 = rows[r], x1 = rows[r + 1], x2 = rows[r + 2], x3 = rows[r + 3];
            for (int p = 0; p < planes; p++) {
                double a = 0, b = 0, c = 0, d = 0;
                for (int i = 0, at = p; i < length; i++, at += planes) {
                    double weight = table[at];
                    a += x[x0 + i] * weight;
                    b += x[x1 + i] * weight;
                    c += x[x2 + i] * weight;
                    d += x[x3 + i] * weight;
                }
                out[r * stride + p] = a;
                out[(r + 1) * stride + p] = b;
                out[(r + 2) * stride + p] = c;
                out[(r + 3) * stride + p] = d;
            }
        }
    }

    /** Estimates an upper bound on {@code Σ |x[i] * y[i]|} for at most {@link Routines#BLOCK_ROWS} rows, from {@code from} up to {@code to}. It is not finite if a value is not. */
    public float absDot(float[] x, int[] rows, int from, int to, int length, float[] y, int yOffset) {
        return absDotFrom(0, x, rows, from, to, length, y, yOffset);
    }

    static float absDotFrom(int first, float[] x, int[] rows, int from, int to, int length, float[] y, int yOffset) {
        float largest = 0;
        for (int r = from; r < to; r++) {
            float sum = 0;
            for (int i = first, at = rows[r]; i < length; i++) {
                sum += Math.abs(x[at + i] * y[yOffset + i]);
            }
            largest = Math.max(largest, sum);
        }
        return largest;
    }

    /** {@code out[p] = Σ values[i] table[columns[i] planes + p]}, in double and in the order of {@code i}. */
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

    /**
     * Estimates the scores of one row on planes that lie one after the other in {@code w}, each padded with zeros to {@code stride}. */
    public void oneRow(
            float[] x,
            int xOffset,
            int length,
            float[] w,
            int wOffset,
            int stride,
            int planes,
            float[] bias,
            float[] lanes,
            float[] out) {
        for (int p = 0; p < planes; p++) {
            out[p] = DenseRoutines.SCALAR.dot(x, xOffset, w, wOffset + p * stride, length) + bias[p];
        }
    }

    /** See {@link TopTwo#of}. */
    long topTwo(float[] scores, int offset, int count, int mask) {
        return TopTwo.of(scores, offset, count, mask);
    }
}
