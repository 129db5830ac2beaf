package dev.perceptron.rows;

import static dev.perceptron.simd.Routines.TILE;

import dev.perceptron.simd.Routines;
import java.util.Arrays;

/**
 * Up to {@link Routines#TILE} rows turned on their side, a row to a lane, so that one walk over another row's non-zero
 * values gives its dot product with them all. Only columns in use take room. For one thread at a time.
 */
public final class Tile {
    /** An odd number of cache lines, so that one lane's values spread over all sets of the cache as they are written. */
    private static final int STRIDE = TILE + 16;

    /** From here on a tile outgrows the first-level cache, and alignment pays. */
    private static final int MANY_COLUMNS = 128;

    /** Where each column's values start; unused columns share the zeros at 0. */
    private final int[] places;

    private final float[] norms = new float[TILE];
    private int[] used = new int[16];
    private int usedCount;
    private float[] values = CacheLines.aligned((used.length + 1L) * STRIDE, false);
    private int count;

    /** Starts empty. */
    public Tile(int width) {
        places = new int[width];
    }

    /** Returns the squared length of a row, summed as its dot product with itself would be. */
    public static float norm(float[] values, int from, int to) {
        float sum = 0;
        for (int i = from; i < to; i++) {
            sum += values[i] * values[i];
        }
        return sum;
    }

    /** Removes the rows. */
    public void clear() {
        for (int i = 0; i < usedCount; i++) {
            places[used[i]] = 0;
        }
        Arrays.fill(values, place(1), place(usedCount + 1), 0f);
        usedCount = 0;
        count = 0;
    }

    /** Puts a row in the next lane. */
    public void add(Row row) {
        int entries = row.toSparse();
        add(row.columns(), row.values(), 0, entries, norm(row.values(), 0, entries));
    }

    /** Puts one of {@code rows}, whose squared length is known, in the next lane. */
    public void add(SparseRows rows, int row, float norm) {
        add(rows.columns(), rows.values(), rows.firstValue(row), rows.firstValue(row) + rows.entries(row), norm);
    }

    private void add(int[] columns, float[] entries, int from, int to, float norm) {
        int lane = count++;
        for (int i = from; i < to; i++) {
            int place = places[columns[i]];
            if (place == 0) {
                place = admit(columns[i]);
            }
            values[place + lane] = entries[i];
        }
        norms[lane] = norm;
    }

    private int admit(int column) {
        if (usedCount == used.length) {
            used = Arrays.copyOf(used, Math.min(places.length, 2 * usedCount));
            if (values.length < CacheLines.FIRST + (used.length + 1L) * STRIDE) {
                float[] larger =
                        CacheLines.aligned((used.length + 1L) * STRIDE, used.length >= MANY_COLUMNS && count > 1);
                System.arraycopy(values, 0, larger, 0, values.length);
                values = larger;
            }
        }
        used[usedCount++] = column;
        places[column] = place(usedCount);
        return places[column];
    }

    private static int place(int number) {
        return CacheLines.FIRST + number * STRIDE;
    }

    /** Returns the number of rows. */
    public int count() {
        return count;
    }

    /** Returns the rows' squared lengths. */
    public float[] norms() {
        return norms;
    }

    /** Writes the dot product of a sparse row, given as a stretch of entries, with each row here. */
    public void dots(Routines routines, int[] columns, float[] entries, int from, int to, float[] out) {
        routines.tileDots(columns, entries, from, to, places, values, count, out);
    }
}
