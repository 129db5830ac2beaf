package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Row;
import java.util.Arrays;

/**
 * Collects the free text of a row of coded cells. It follows the last cell: for each column a length, and then two places
 * for each word, its own code and that of its pair with the word before. The column's cell says where that starts.
 */
public final class WordCells {
    /** Every place in a row stays a whole number that a float holds. */
    private static final int MOST = 1 << 23;

    private final int width;
    private float[] cells;
    private int size;
    private int start;

    /** Prepares for rows of {@code width} cells. */
    public WordCells(int width) {
        this.width = width;
        cells = new float[0];
        size = width;
    }

    /** Starts a column's text, and returns its cell. */
    public float begin() {
        start = size;
        append(0);
        return start;
    }

    /** Adds a word to it. */
    public void add(int code) {
        if (size < MOST) {
            append(code);
            append(-1);
            cells[start] += 2;
        }
    }

    private void append(int value) {
        cells = size < cells.length ? cells : Arrays.copyOf(cells, Capacity.grown(size + 64L));
        cells[size++] = value;
    }

    /** Moves the words to the end of a row. */
    public void appendTo(Row row) {
        if (size > width) {
            System.arraycopy(row.toFloats(width), 0, cells, 0, width);
            System.arraycopy(cells, 0, row.startFloats(size), 0, size);
            size = width;
        }
    }
}
