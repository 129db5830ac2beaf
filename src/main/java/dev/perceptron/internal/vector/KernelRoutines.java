package dev.perceptron.internal.vector;

import java.util.Arrays;

/** The loops over a kernel's tile, which has a row in each lane. Each lane sums in column order, without fusing. */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
public sealed class KernelRoutines extends NotInlined permits VectorKernelRoutines {
    static final KernelRoutines SCALAR = new KernelRoutines();

    KernelRoutines() {}

    /** {@code tile[sums + r] = Σ values[i] tile[places[columns[i]] + r]}, for at least {@code rows} rows. */
    public void tileDots(int[] columns, float[] values, int[] places, float[] tile, int rows, int sums) {
        if (rows == 1) {
            float sum = 0;
            for (int i = 0; i < columns.length; i++) {
                sum += values[i] * tile[places[columns[i]]];
            }
            tile[sums] = sum;
            return;
        }
        Arrays.fill(tile, sums, sums + rows, 0f);
        for (int i = 0; i < columns.length; i++) {
            addColumn(values[i], tile, places[columns[i]], sums, rows);
        }
    }

    /**
     * Does the same for a {@link Routines#GROUP} of vectors, whose values lie side by side for each of the columns that any of them uses.
     * Their results lie {@link Routines#TILE} apart.
     */
    public void groupDots(int[] columns, float[] values, int[] places, float[] tile, int rows, int sums) {
        Arrays.fill(tile, sums, sums + Routines.GROUP * Routines.TILE, 0f);
        for (int i = 0; i < values.length; i++) {
            addColumn(
                    values[i],
                    tile,
                    places[columns[i / Routines.GROUP]],
                    sums + i % Routines.GROUP * Routines.TILE,
                    rows);
        }
    }

    private static void addColumn(float value, float[] tile, int place, int sums, int rows) {
        for (int r = 0; r < rows; r++) {
            tile[sums + r] += value * tile[place + r];
        }
    }

    /** Turns at least {@code rows} of a tile's dot products into {@code exp(-gamma (norm + norms[r] - 2 dots[r]))}. */
    public void gaussian(float gamma, float norm, float[] norms, float[] dots, int offset, int rows) {
        for (int r = 0; r < rows; r++) {
            dots[offset + r] = Exp.of((norms[r] + norm - dots[offset + r] * 2f) * -gamma);
        }
    }
}
