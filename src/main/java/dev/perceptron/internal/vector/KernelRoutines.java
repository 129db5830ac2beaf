package dev.perceptron.internal.vector;

import java.util.Arrays;

/**
 * The scalar loops over a kernel's tile, which stores up to {@link Routines#TILE} rows column by column. Column
 * {@code c} starts at {@code tile[offsets[c]]}. Each row is
 * summed in column order without fused multiply-add, so both forms give the same bits.
 */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
public sealed class KernelRoutines extends NotInlined permits VectorKernelRoutines {
    static final KernelRoutines SCALAR = new KernelRoutines();

    /** The largest value of {@link #maxUnionRatio} on any CPU. */
    public static final double MAX_UNION_RATIO = 3.5;

    KernelRoutines() {}

    /**
     * Returns how many times longer than its mean vector a group's union of columns may be, for {@link #groupDots} to
     * be faster than {@link #tileDots}. In scalar loops it never is.
     */
    public double maxUnionRatio() {
        return 0;
    }

    /**
     * Writes the dot products of a sparse vector with at least the first {@code rows} rows:
     * {@code results[out + r] = Σ values[i] * tile[offsets[columns[i]] + r]}. The vector form reads and writes up to
     * {@link Routines#TILE} rows more.
     */
    public void tileDots(
            int[] columns, float[] values, int[] offsets, float[] tile, int rows, float[] results, int out) {
        int r = 0;
        for (; r < rows - 3; r += 4) {
            float a = 0, b = 0, c = 0, d = 0;
            for (int i = 0; i < columns.length; i++) {
                int pos = offsets[columns[i]] + r;
                a += values[i] * tile[pos];
                b += values[i] * tile[pos + 1];
                c += values[i] * tile[pos + 2];
                d += values[i] * tile[pos + 3];
            }
            BlockRoutines.store(results, out + r, a, b, c, d);
        }
        for (; r < rows; r++) {
            float sum = 0;
            for (int i = 0; i < columns.length; i++) {
                sum += values[i] * tile[offsets[columns[i]] + r];
            }
            results[out + r] = sum;
        }
    }

    /**
     * Like {@link #tileDots}, for {@link Routines#GROUP} vectors at once. {@code columns} is the union of their
     * columns, and {@code values[i * GROUP + v]} is the value of vector {@code v} in {@code columns[i]}. The results of
     * vector {@code v} start at {@code tile[out + v * TILE]}.
     */
    public void groupDots(int[] columns, float[] values, int[] offsets, float[] tile, int rows, int out) {
        Arrays.fill(tile, out, out + Routines.GROUP * Routines.TILE, 0f);
        for (int i = 0; i < values.length; i++) {
            int from = offsets[columns[i / Routines.GROUP]], to = out + i % Routines.GROUP * Routines.TILE;
            for (int r = 0; r < rows; r++) {
                tile[to + r] += values[i] * tile[from + r];
            }
        }
    }

    /**
     * Replaces at least {@code rows} dot products with the RBF kernel,
     * {@code exp(-gamma (norm + norms[r] - 2 dots[r]))}. The norms are squared lengths.
     */
    public void gaussian(float gamma, float norm, float[] norms, float[] dots, int offset, int rows) {
        for (int r = 0; r < rows; r++) {
            dots[offset + r] = Exp.of((norms[r] + norm - dots[offset + r] * 2f) * -gamma);
        }
    }
}
