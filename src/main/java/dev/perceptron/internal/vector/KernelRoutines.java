package dev.perceptron.internal.vector;

import java.util.Arrays;

/**
 * The scalar loops over a kernel's tile, which stores up to {@link Routines#TILE} rows column by column. Column
 * {@code c} starts at {@code tile[offsets[c]]}, and results go to the same array from index {@code out} on. Each row is
 * summed in column order without fused multiply-add, so both forms give the same bits.
 */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
public sealed class KernelRoutines extends NotInlined permits VectorKernelRoutines {
    static final KernelRoutines SCALAR = new KernelRoutines();

    KernelRoutines() {}

    /**
     * Writes the dot products of a sparse vector with at least the first {@code rows} rows:
     * {@code tile[out + r] = Σ values[i] * tile[offsets[columns[i]] + r]}.
     */
    public void tileDots(int[] columns, float[] values, int[] offsets, float[] tile, int rows, int out) {
        if (rows == 1) {
            float sum = 0;
            for (int i = 0; i < columns.length; i++) {
                sum += values[i] * tile[offsets[columns[i]]];
            }
            tile[out] = sum;
            return;
        }
        Arrays.fill(tile, out, out + rows, 0f);
        for (int i = 0; i < columns.length; i++) {
            addColumn(values[i], tile, offsets[columns[i]], out, rows);
        }
    }

    /**
     * Like {@link #tileDots}, for {@link Routines#GROUP} vectors at once. {@code columns} is the union of their
     * columns, and {@code values[i * GROUP + v]} is the value of vector {@code v} in {@code columns[i]}. The results of
     * vector {@code v} start at {@code out + v * TILE}.
     */
    public void groupDots(int[] columns, float[] values, int[] offsets, float[] tile, int rows, int out) {
        Arrays.fill(tile, out, out + Routines.GROUP * Routines.TILE, 0f);
        for (int i = 0; i < values.length; i++) {
            addColumn(
                    values[i],
                    tile,
                    offsets[columns[i / Routines.GROUP]],
                    out + i % Routines.GROUP * Routines.TILE,
                    rows);
        }
    }

    private static void addColumn(float value, float[] tile, int offset, int out, int rows) {
        for (int r = 0; r < rows; r++) {
            tile[out + r] += value * tile[offset + r];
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
