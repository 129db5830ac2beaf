package dev.perceptron.internal.score;

import dev.perceptron.internal.rows.SparseRows;
import java.util.Arrays;

/** One row's non-zero values, as entries {@code from} up to {@code to} of two arrays, with its squared length. */
@SuppressWarnings("ArrayRecordComponent")
public record SparseVector(int[] columns, float[] values, int from, int to, float norm) {
    /** Returns a view of one of {@code rows}. */
    public static SparseVector of(SparseRows rows, int row) {
        int from = rows.firstValue(row);
        int to = from + rows.entries(row);
        return new SparseVector(rows.columns(), rows.values(), from, to, norm(rows.values(), from, to));
    }

    /** Returns the squared length of a row, summed as its dot product with itself would be. */
    static float norm(float[] values, int from, int to) {
        float sum = 0;
        for (int i = from; i < to; i++) {
            sum += values[i] * values[i];
        }
        return sum;
    }

    int entries() {
        return to - from;
    }

    /** Copies made one after the other lie side by side in memory, where the rows themselves are scattered. */
    public SparseVector copy() {
        return new SparseVector(
                Arrays.copyOfRange(columns, from, to), Arrays.copyOfRange(values, from, to), 0, entries(), norm);
    }
}
