package dev.perceptron.internal.vector;

import java.util.Arrays;

/** Multiplies a matrix with vectors by way of the block routines: its rows make the blocks, and the vectors the planes. */
public final class MatrixProduct {
    /** The vectors of one sweep over the matrix take about this many floats, and stay in the second-level cache. */
    private static final int SWEEP = 1 << 16;

    private MatrixProduct() {}

    public static void multiply(Routines routines, float[] matrix, int columns, float[] vectors, float[] out) {
        int rows = matrix.length / columns;
        int count = vectors.length / columns;
        if (count <= 2) {
            for (int i = 0; i < out.length; i++) {
                out[i] = routines.dense(Routine.DOT, columns)
                        .dot(matrix, i % rows * columns, vectors, i / rows * columns, columns);
            }
            return;
        }
        int whole = columns & -Routines.LINE;
        int most = Math.min(count, Block.PLANES * Math.min(20, 1 + SWEEP / Block.PLANES / columns));

        Block block = new Block();
        block.values = matrix;
        block.dots = out;
        block.planeStep = rows;
        block.rowStep = 1;
        Arrays.fill(block.lengths, whole);
        for (int first = 0; first < count; first += most) {
            int planes = Math.min(most, count - first);
            for (int row = 0; row < rows; row += Block.ROWS) {
                block.count = Math.min(Block.ROWS, rows - row);
                for (int r = 0; r < Block.ROWS; r++) {
                    block.offsets[r] = Math.min(row + r, rows - 1) * columns;
                }
                routines.block(Routine.BLOCK_DOTS, (long) Block.ROWS * planes * columns)
                        .dots(block, 0, vectors, first * columns, columns, planes, first * rows + row);
                for (int p = 0; p < planes; p++) {
                    int at = (first + p) * rows + row;

                    for (int r = 0; r < block.count && whole < columns; r++) {
                        out[at + r] += routines.dense(Routine.DOT, columns)
                                .dot(
                                        matrix,
                                        block.offsets[r] + whole,
                                        vectors,
                                        (first + p) * columns + whole,
                                        columns - whole);
                    }
                }
            }
        }
    }
}
