package dev.perceptron.internal.score;

import static dev.perceptron.internal.vector.Routines.LINE;
import static dev.perceptron.internal.vector.Routines.TILE;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.CacheLines;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;
import java.util.List;

/**
 * Up to {@link Routines#TILE} rows turned on their side, a row to a lane, so that one walk over another row's non-zero
 * values gives its dot product with them all. Only columns in use take room. For one thread at a time.
 */
public final class Tile {
    /** The most rows that meet the tile in one call. */
    public static final int BATCH = 32;

    /** An odd number of cache lines, so that one lane's values spread over all sets of the cache as they are written. */
    private static final int STRIDE = TILE + LINE;

    /** From here on a tile outgrows the first-level cache, and alignment and bands pay. */
    private static final int MANY_COLUMNS = 128;

    /** The entries that the longest row of a batch has in a band. */
    private static final int BAND = 48;

    private static final int FIRST_PLACE = CacheLines.FIRST + BATCH * TILE;

    /** Where each column's values start; unused columns share the zeros at the first place. */
    private final int[] places;

    private final float[] norms = new float[TILE];
    private final int[] cursors = new int[BATCH];
    private int[] used = new int[16];
    private int usedCount;

    /** A batch's results, then the columns. */
    private float[] values = CacheLines.aligned(room(), false);

    private int count;

    /** Starts empty. */
    public Tile(int width) {
        places = new int[width];
        Arrays.fill(places, FIRST_PLACE);
    }

    /** Returns how many of {@code tiles} tiles of rows like these the heap can spare. A column in use costs all lanes. */
    public static int affordable(int tiles, SparseRows rows) {
        long columns = Math.min(rows.width(), TILE * rows.stored() / Math.max(1, rows.count()));
        // The array grows by doubling, and a huge one takes whole regions of the heap.
        long floats = rows.width() + 2 * Math.max(CacheLines.HUGE, columns * STRIDE);
        return Workers.affordable(tiles, (double) Float.BYTES * floats);
    }

    /** Removes the rows. */
    public void clear() {
        for (int i = 0; i < usedCount; i++) {
            places[used[i]] = FIRST_PLACE;
        }
        Arrays.fill(values, place(1), place(usedCount + 1), 0f);
        usedCount = 0;
        count = 0;
    }

    /** Puts a row in the next lane. */
    public void add(Row row) {
        int entries = row.toSparse();
        add(row.columns(), row.values(), 0, entries, SparseVector.norm(row.values(), 0, entries));
    }

    /** Puts one of {@code rows}, whose squared length is known, in the next lane. */
    public void add(SparseRows rows, int row, float norm) {
        add(rows.columns(), rows.values(), rows.firstValue(row), rows.firstValue(row) + rows.entries(row), norm);
    }

    private void add(int[] columns, float[] entries, int from, int to, float norm) {
        int lane = count++;
        for (int i = from; i < to; i++) {
            int place = places[columns[i]];
            if (place == FIRST_PLACE) {
                place = admit(columns[i]);
            }
            values[place + lane] = entries[i];
        }
        norms[lane] = norm;
    }

    private int admit(int column) {
        if (usedCount == used.length) {
            used = Arrays.copyOf(used, Math.min(places.length, 2 * usedCount));
            if (values.length < CacheLines.FIRST + room()) {
                float[] larger = CacheLines.aligned(room(), used.length >= MANY_COLUMNS && count > 1);
                System.arraycopy(values, 0, larger, 0, values.length);
                values = larger;
            }
        }
        used[usedCount++] = column;
        places[column] = place(usedCount);
        return places[column];
    }

    private long room() {
        return BATCH * TILE + (used.length + 1L) * STRIDE;
    }

    private static int place(int number) {
        return FIRST_PLACE + number * STRIDE;
    }

    /** Returns the number of rows. */
    public int count() {
        return count;
    }

    /** Returns the rows' squared lengths. */
    public float[] norms() {
        return norms;
    }

    /** Returns the array that {@link #dots} writes to, until another row is added. */
    public float[] results() {
        return values;
    }

    /** Returns where the results of row {@code i} of a batch start. */
    public static int result(int i) {
        return CacheLines.FIRST + i * TILE;
    }

    /**
     * Finds the dot products of {@code size} other rows, from {@code first} on, with each row here. They cross a large
     * tile together, one band of columns at a time, so that the band comes from the first-level cache.
     */
    public void dots(Routines routines, List<SparseVector> others, int first, int size) {
        SparseVector longest = others.get(first);
        for (int i = 0; i < size; i++) {
            SparseVector other = others.get(first + i);
            longest = other.entries() > longest.entries() ? other : longest;
            cursors[i] = other.from();
        }
        Arrays.fill(values, result(0), result(size), 0f);
        if (usedCount >= MANY_COLUMNS && count > LINE && size > 1) {
            for (int entry = longest.from() + BAND; entry < longest.to() - BAND / 2; entry += BAND) {
                advance(routines, others, first, size, longest.columns()[entry]);
            }
        }
        advance(routines, others, first, size, Integer.MAX_VALUE);
    }

    private void advance(Routines routines, List<SparseVector> others, int first, int size, int limit) {
        for (int i = 0; i < size; i++) {
            SparseVector other = others.get(first + i);
            cursors[i] = routines.tileDots(
                    other.columns(), other.values(), cursors[i], other.to(), limit, places, values, count, result(i));
        }
    }
}
