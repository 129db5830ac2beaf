package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

/**
 * The scalar loops that score rows against many planes.
 *
 * <p>A <em>block</em> is the rows of {@code x} that start at the offsets in {@code rows}. The length of {@code rows} is
 * a multiple of {@link Routines#BLOCK_ROWS}, but only the first {@code count} are needed. The output array is divided
 * equally among the rows. Each row's part ends with {@link Routines#PADDING} elements, which may be overwritten with
 * garbage.
 */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
public sealed class BlockRoutines extends NotInlined permits VectorBlockRoutines {
    static final BlockRoutines SCALAR = new BlockRoutines();

    /**
     * The columns that the vector form of the double tile converts at a time. Eight rows of them fit the L1 cache
     * easily.
     */
    static final int CHUNK = 128;

    /**
     * The distance between the converted rows: a cache line more, so that they do not compete for the same cache sets.
     */
    public static final int CHUNK_STRIDE = CHUNK + 8;

    BlockRoutines() {}

    /**
     * Estimates the scores of a block, two rows by four planes at a time. Each score is one sum in column order, so a
     * term is rounded up to {@code length + 1} times.
     */
    public void tile(float[] x, int[] rows, int count, int length, Table table, float[] out) {
        int stride = out.length / rows.length,
                planes = table.layout().planes(),
                step = table.layout().stride();
        float[] w = table.values(), bias = table.bias();
        for (int r = 0; r < count; r += 2) {
            for (int p = 0, x0 = rows[r], x1 = rows[r + 1]; p < planes; p += 4) {
                float a0 = bias[p], a1 = bias[p + 1], a2 = bias[p + 2], a3 = bias[p + 3];
                float b0 = a0, b1 = a1, b2 = a2, b3 = a3;
                for (int i = 0, pos = table.layout().start(p); i < length; i++, pos += step) {
                    float a = x[x0 + i], b = x[x1 + i];
                    a0 += a * w[pos];
                    b0 += b * w[pos];
                    a1 += a * w[pos + 1];
                    b1 += b * w[pos + 1];
                    a2 += a * w[pos + 2];
                    b2 += b * w[pos + 2];
                    a3 += a * w[pos + 3];
                    b3 += b * w[pos + 3];
                }
                store(out, r * stride + p, a0, a1, a2, a3);
                store(out, (r + 1) * stride + p, b0, b1, b2, b3);
            }
        }
    }

    static void store(float[] out, int pos, float a, float b, float c, float d) {
        out[pos] = a;
        out[pos + 1] = b;
        out[pos + 2] = c;
        out[pos + 3] = d;
    }

    /**
     * Writes the dot products of a block with each plane, summed in double, in column order. The vector form reads each
     * row up to a whole number of vectors, and needs a {@code scratch} of {@code BLOCK_ROWS * CHUNK_STRIDE} elements.
     */
    public void tile(
            float[] x,
            int[] rows,
            int count,
            int length,
            double[] weights,
            Panels layout,
            double[] scratch,
            double[] out) {
        int stride = out.length / BLOCK_ROWS, planes = layout.planes(), step = layout.stride();
        for (int r = 0; r < count; r += 4) {
            int x0 = rows[r], x1 = rows[r + 1], x2 = rows[r + 2], x3 = rows[r + 3];
            for (int p = 0; p < planes; p++) {
                double a = 0, b = 0, c = 0, d = 0;
                for (int i = 0, pos = layout.start(p); i < length; i++, pos += step) {
                    double weight = weights[pos];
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

    /**
     * Multiplies a sparse row with all planes: {@code out[p] = Σ values[i] * table[columns[i] * planes + p]}, summed in
     * double, in the order of {@code i}.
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
                int pos = columns[columnOffset + i] * planes + p;
                a += value * table[pos];
                b += value * table[pos + 1];
            }
            out[p] = a;
            out[p + 1] = b;
        }
    }

    /**
     * Estimates {@code out[i] = x · yᵢ + addends[i]} for the {@code count} vectors {@code yᵢ} that start at
     * {@code y[starts[i]]}: a row with each plane, or a plane with each row. The vector form reads whole vectors, so
     * one side must be padded with zeros, and it uses {@code scratch} to sum its lanes.
     */
    public void dots(
            float[] x,
            int xOffset,
            int length,
            float[] y,
            int[] starts,
            int count,
            float[] addends,
            float[] scratch,
            float[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = DenseRoutines.SCALAR.dot(x, xOffset, y, starts[i], length) + addends[i];
        }
    }

    /** See {@link TopTwo#of}. */
    long topTwo(float[] scores, int offset, int count, int mask) {
        return TopTwo.of(scores, offset, count, mask);
    }
}
