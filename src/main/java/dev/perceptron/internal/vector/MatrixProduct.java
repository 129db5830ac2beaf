package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

/** Multiplies a matrix with vectors on the tile of prediction: the side with fewer rows is transposed into tables, and the other makes the blocks. */
public final class MatrixProduct {
    /** The most rows of a table, which one tile takes at once. */
    private static final int MOST = 5 * Routines.LINE;

    private MatrixProduct() {}

    /** Writes the products vector after vector. */
    public static void multiply(Routines routines, float[] matrix, int columns, float[] vectors, float[] out) {
        if (matrix.length < vectors.length) {
            multiply(routines, vectors, matrix, columns, out, matrix.length / columns, 1);
        } else {
            multiply(routines, matrix, vectors, columns, out, 1, matrix.length / columns);
        }
    }

    /** The products of neighbouring rows of each side lie a step apart. */
    private static void multiply(
            Routines routines, float[] many, float[] few, int columns, float[] out, int manyStep, int fewStep) {
        int manyRows = many.length / columns, fewRows = few.length / columns;
        if (fewRows <= 2 || manyRows < 2 * BLOCK_ROWS) {
            for (int row = 0; row < manyRows; row++) {
                for (int p = 0; p < fewRows; p++) {
                    out[row * manyStep + p * fewStep] =
                            routines.dense(Routine.DOT, columns).dot(many, row * columns, few, p * columns, columns);
                }
            }
            return;
        }
        float[] table = new float[Math.min(MOST, fewRows) * columns + Routines.PADDING];
        float[] noBias = new float[MOST + Routines.PADDING];
        float[] dots = new float[BLOCK_ROWS * noBias.length];
        int[] offsets = new int[BLOCK_ROWS];
        int apart = (manyRows - 1) / BLOCK_ROWS + 1;
        for (int first = 0; first < fewRows; first += MOST) {
            int planes = Math.min(MOST, fewRows - first);
            for (int column = 0; column < columns; column++) {
                for (int p = 0; p < planes; p++) {
                    table[column * planes + p] = few[(first + p) * columns + column];
                }
            }
            Table turned = new Table(table, planes, noBias);
            for (int block = 0; block < apart; block++) {
                for (int r = 0; r < BLOCK_ROWS; r++) {
                    offsets[r] = Math.min(block + r * apart, manyRows - 1) * columns;
                }
                routines.block(Routine.TILE, (long) BLOCK_ROWS * table.length)
                        .tile(many, offsets, BLOCK_ROWS, columns, turned, dots);
                for (int r = 0, row = block; row < manyRows; r++, row += apart) {
                    for (int p = 0; p < planes; p++) {
                        out[row * manyStep + (first + p) * fewStep] = dots[r * noBias.length + p];
                    }
                }
            }
        }
    }
}
