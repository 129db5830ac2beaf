package dev.perceptron.internal.model.score;

import static dev.perceptron.internal.vector.Routines.GROUP;
import static dev.perceptron.internal.vector.Routines.LINE;
import static dev.perceptron.internal.vector.Routines.TILE;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.KernelRoutines;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;

/**
 * Up to {@link Routines#TILE} sparse rows, transposed so that each column's values are contiguous and each row has one
 * <em>lane</em>. One pass over another vector's non-zero values then gives its dot products with all the rows. Only the
 * columns in use take up memory. For one thread at a time.
 */
public final class KernelTile {
    /**
     * The distance between columns. It is an odd number of cache lines, so that the writes of one row spread over all
     * cache sets.
     */
    private static final int STRIDE = TILE + LINE;

    private static final int RESULTS_LENGTH = GROUP * TILE;

    /** Where each column starts in {@link #values}. All unused columns share one column of zeros. */
    private final int[] columnOffsets;

    private final float[] norms = new float[TILE];
    private int[] usedColumns = new int[16];
    private int usedCount;

    /** From {@link #base} on: the results, the column of zeros, and the columns in use. */
    private float[] values = new float[(int) requiredLength()];

    private int base;
    private int count;

    /** Starts empty. */
    public KernelTile(int width) {
        columnOffsets = new int[width];
        Arrays.fill(columnOffsets, offset(0));
    }

    /**
     * Returns how many tiles of such rows fit in the heap, up to {@code tiles}. Each column that any row of a tile uses
     * takes space for all its rows.
     */
    public static int threadsFittingHeap(int tiles, SparseRows rows) {
        long columns = Math.min(rows.width(), TILE * rows.stored() / Math.max(1, rows.count()));
        // The array grows by doubling, and a huge one takes whole regions of the heap.
        return Workers.threadsFittingHeap(
                tiles, Float.BYTES * (rows.width() + 2.0 * Alignment.length(columns * STRIDE, work(columns))));
    }

    /**
     * Returns the work to declare to {@link Alignment#length}. A tile is used many times, so one that outgrows the L1
     * cache is always aligned.
     */
    private static double work(long columns) {
        return columns >= 128 ? Double.POSITIVE_INFINITY : 0;
    }

    /** Removes the rows. */
    public void clear() {
        for (int i = 0; i < usedCount; i++) {
            columnOffsets[usedColumns[i]] = offset(0);
        }
        Arrays.fill(values, offset(1), offset(usedCount + 1), 0f);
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
            int offset = columnOffsets[columns[firstColumn + i]];
            if (offset == offset(0)) {
                offset = addColumn(columns[firstColumn + i]);
            }
            values[offset + lane] = entries[firstValue + i];
        }
        norms[lane] = norm;
    }

    /** Allocates space for a column on its first use, and returns its offset. */
    private int addColumn(int column) {
        if (usedCount == usedColumns.length) {
            usedColumns = Arrays.copyOf(usedColumns, Math.min(columnOffsets.length, 2 * usedCount));
            if (values.length < base + requiredLength()) {
                grow();
            }
        }
        usedColumns[usedCount++] = column;
        columnOffsets[column] = offset(usedCount);
        return columnOffsets[column];
    }

    private void grow() {
        float[] larger =
                new float[Capacity.of(Alignment.length(requiredLength(), count > 1 ? work(usedColumns.length) : 0))];
        int shift = Alignment.start(larger.length) - base;
        System.arraycopy(values, base, larger, base + shift, offset(usedCount + 1) - base);
        if (shift != 0) {
            Arrays.setAll(columnOffsets, column -> columnOffsets[column] + shift);
        }
        values = larger;
        base += shift;
    }

    private long requiredLength() {
        return RESULTS_LENGTH + (usedColumns.length + 1L) * STRIDE;
    }

    /** Returns where stored column {@code number} starts; number 0 is the column of zeros. */
    private int offset(int number) {
        return base + RESULTS_LENGTH + number * STRIDE;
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
        return base + i * TILE;
    }

    /**
     * Computes the dot products of all rows with vector {@code index}, or with the whole group that starts there.
     * Returns the number of vectors done.
     */
    int dots(Routines routines, VectorList vectors, int index) {
        VectorList.Group group = vectors.groupAt(index);
        if (group != null) {
            KernelRoutines kernel = routines.kernel(Routine.GROUP_DOTS, (long) group.values().length * count);
            if (group.unionRatio() <= kernel.maxUnionRatio()) {
                kernel.groupDots(group.columns(), group.values(), columnOffsets, values, count, result(0));
                return GROUP;
            }
        }
        VectorList.Vector vector = vectors.get(index);
        routines.kernel(Routine.TILE_DOTS, (long) vector.columns().length * count)
                .tileDots(vector.columns(), vector.values(), columnOffsets, values, count, values, result(0));
        return 1;
    }
}
