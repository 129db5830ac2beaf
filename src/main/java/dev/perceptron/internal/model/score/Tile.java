package dev.perceptron.internal.model.score;

import static dev.perceptron.internal.vector.Routines.GROUP;
import static dev.perceptron.internal.vector.Routines.LINE;
import static dev.perceptron.internal.vector.Routines.TILE;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;

/**
 * Up to {@link Routines#TILE} rows turned on their side, a row to a lane, so that one walk over another row's non-zero
 * values gives its dot product with them all. Only columns in use take room. For one thread at a time.
 */
public final class Tile {
    /** An odd number of cache lines, so that one lane's values spread over all sets of the cache as they are written. */
    private static final int STRIDE = TILE + LINE;

    private static final int RESULTS = GROUP * TILE;

    /** Where each column's values start; unused columns share the zeros at place 0. */
    private final int[] places;

    private final float[] norms = new float[TILE];
    private int[] used = new int[16];
    private int usedCount;

    /** From {@link #first} on, the results and then the columns. */
    private float[] values = new float[(int) room()];

    private int first;
    private int count;

    /** Starts empty. */
    public Tile(int width) {
        places = new int[width];
        Arrays.fill(places, place(0));
    }

    /** Returns how many of {@code tiles} tiles of rows like these the heap can spare. A column in use costs all lanes. */
    public static int affordable(int tiles, SparseRows rows) {
        long columns = Math.min(rows.width(), TILE * rows.stored() / Math.max(1, rows.count()));
        // The array grows by doubling, and a huge one takes whole regions of the heap.
        return Workers.affordable(
                tiles, Float.BYTES * (rows.width() + 2.0 * Alignment.length(columns * STRIDE, work(columns))));
    }

    /** A tile is used over and over, so one that outgrows the first-level cache is worth aligning at any price. */
    private static double work(long columns) {
        return columns >= 128 ? Double.POSITIVE_INFINITY : 0;
    }

    /** Removes the rows. */
    public void clear() {
        for (int i = 0; i < usedCount; i++) {
            places[used[i]] = place(0);
        }
        Arrays.fill(values, place(1), place(usedCount + 1), 0f);
        usedCount = 0;
        count = 0;
    }

    /** Puts a row in the next lane. */
    public void add(Row row) {
        int entries = row.toSparse();
        add(row.columns(), 0, row.values(), 0, entries, VectorList.norm(row.values(), 0, entries));
    }

    /** Puts one of {@code rows}, whose squared length is known, in the next lane. */
    public void add(SparseRows rows, int row, float norm) {
        add(rows.columns(), rows.firstColumn(row), rows.values(), rows.firstValue(row), rows.entries(row), norm);
    }

    private void add(int[] columns, int firstColumn, float[] entries, int firstValue, int size, float norm) {
        int lane = count++;
        for (int i = 0; i < size; i++) {
            int place = places[columns[firstColumn + i]];
            if (place == place(0)) {
                place = admit(columns[firstColumn + i]);
            }
            values[place + lane] = entries[firstValue + i];
        }
        norms[lane] = norm;
    }

    private int admit(int column) {
        if (usedCount == used.length) {
            used = Arrays.copyOf(used, Math.min(places.length, 2 * usedCount));
            if (values.length < first + room()) {
                grow();
            }
        }
        used[usedCount++] = column;
        places[column] = place(usedCount);
        return places[column];
    }

    private void grow() {
        float[] larger = new float[Capacity.of(Alignment.length(room(), count > 1 ? work(used.length) : 0))];
        int shift = Alignment.start(larger.length) - first;
        System.arraycopy(values, first, larger, first + shift, place(usedCount + 1) - first);
        for (int column = 0; column < places.length && shift != 0; column++) {
            places[column] += shift;
        }
        values = larger;
        first += shift;
    }

    private long room() {
        return RESULTS + (used.length + 1L) * STRIDE;
    }

    private int place(int number) {
        return first + RESULTS + number * STRIDE;
    }

    /** Returns the number of rows. */
    public int count() {
        return count;
    }

    /** Returns the rows' squared lengths. */
    float[] norms() {
        return norms;
    }

    /** Returns the array that {@link #dots} writes to, until another row is added. */
    public float[] results() {
        return values;
    }

    /** Returns where the results of vector number {@code i} of the last {@link #dots} start. */
    public int result(int i) {
        return first + i * TILE;
    }

    /** Finds the dot products of each row here with a vector, or with the group that it starts; returns their number. */
    int dots(Routines routines, VectorList others, int index) {
        VectorList.Group group = others.groupAt(index);
        // In scalar loops the zeros of a group cost more than its shared loads save.
        if (group != null && routines.isVector(Routine.GROUP_DOTS, (long) group.values().length * count)) {
            routines.kernel(Routine.GROUP_DOTS, 0)
                    .groupDots(group.columns(), group.values(), places, values, count, result(0));
            return GROUP;
        }
        VectorList.Vector other = others.get(index);
        routines.kernel(Routine.TILE_DOTS, (long) other.columns().length * count)
                .tileDots(other.columns(), other.values(), places, values, count, result(0));
        return 1;
    }
}
