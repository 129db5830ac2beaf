package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

/**
 * Multiplies a matrix with many vectors, using {@link BlockRoutines#tile}. The operand with fewer rows is transposed
 * into {@link Table}s, as if its rows were a model's planes (weight vectors), and the other is read in blocks.
 */
public final class MatrixProduct {
    /** The most planes in a table: what the widest shape of tile covers in one pass. */
    private static final int MAX_PLANES = 5 * Routines.LINE;

    private MatrixProduct() {}

    /** Writes {@code out[v * matrixRows + r]}, the dot product of vector {@code v} with row {@code r} of the matrix. */
    public static void multiply(Routines routines, float[] matrix, int columns, float[] vectors, float[] out) {
        if (matrix.length < vectors.length) {
            multiply(routines, vectors, matrix, columns, out, matrix.length / columns, 1);
        } else {
            multiply(routines, matrix, vectors, columns, out, 1, matrix.length / columns);
        }
    }

    /**
     * Writes {@code out[i * tallStep + j * flatStep]}, the dot product of row {@code i} of {@code tall} with row
     * {@code j} of {@code flat}, the operand with fewer rows.
     */
    private static void multiply(
            Routines routines, float[] tall, float[] flat, int columns, float[] out, int tallStep, int flatStep) {
        int tallRows = tall.length / columns, flatRows = flat.length / columns;
        if (flatRows <= 2 || tallRows < 2 * BLOCK_ROWS) {
            for (int row = 0; row < tallRows; row++) {
                for (int p = 0; p < flatRows; p++) {
                    out[row * tallStep + p * flatStep] =
                            routines.dense(Routine.DOT, columns).dot(tall, row * columns, flat, p * columns, columns);
                }
            }
            return;
        }
        float[] table = new float
                [Math.toIntExact(
                        Panels.ofFloats(Math.min(MAX_PLANES, flatRows), columns).length())];
        float[] noBias = new float[MAX_PLANES + Routines.PADDING];
        // A tile gives each row an equal part of its output: the planes, then padding.
        float[] dots = new float[BLOCK_ROWS * noBias.length];
        int[] offsets = new int[BLOCK_ROWS];
        int blocks = (tallRows - 1) / BLOCK_ROWS + 1;
        for (int first = 0; first < flatRows; first += MAX_PLANES) {
            int planes = Math.min(MAX_PLANES, flatRows - first);
            Table transposed = new Table(Panels.ofFloats(planes, columns), table, noBias);
            for (int p = 0; p < planes; p++) {
                transposed.setPlane(p, flat, (first + p) * columns);
            }
            // The rows of a block lie far apart, so each is a sequential stream for the prefetcher; see Visits.spread.
            for (int block = 0; block < blocks; block++) {
                for (int r = 0; r < BLOCK_ROWS; r++) {
                    offsets[r] = Math.min(block + r * blocks, tallRows - 1) * columns;
                }
                routines.block(Routine.TILE, (long) BLOCK_ROWS * table.length)
                        .tile(tall, offsets, BLOCK_ROWS, columns, transposed, dots);
                for (int r = 0, row = block; row < tallRows; r++, row += blocks) {
                    for (int p = 0; p < planes; p++) {
                        out[row * tallStep + (first + p) * flatStep] = dots[r * noBias.length + p];
                    }
                }
            }
        }
    }
}
