package dev.perceptron.internal.rows;

import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * A reusable buffer for one row, which carries rows between files, layouts and models. It holds the row as bytes, dense
 * floats or sparse entries. The producer fills in whichever form it has, and the consumer converts that to the form it
 * needs. NaN marks a gap (a missing value). The sparse form lists no zeros.
 */
public final class Row {
    private enum Form {
        BYTES,
        FLOATS,
        SPARSE
    }

    /** The label of a row that has none. */
    public static final int NO_LABEL = -1;

    /** The code of the row's label, as {@link RowBlock} and {@link RowStore} store it. {@link Rows} do not set it. */
    public int label = NO_LABEL;

    /** The factor for the row's updates. Like the label, it is not set by {@link Rows}. */
    public float weight = 1;

    private Form form = Form.SPARSE;
    private int size;

    /** Whether {@link #floats} is known to have no gap. Reset whenever the array is returned to a caller. */
    private boolean isChecked;

    private byte[] bytes = {};

    /** A view of {@link #bytes} as floats, with which {@link RowStore} copies four bytes to each word. */
    FloatBuffer bytesAsFloats = FloatBuffer.allocate(0);

    private float[] floats = {};
    private int[] columns = {};
    private float[] values = {};
    private long[] entries = {};

    /** Makes this a row of unsigned bytes, and returns the array to fill. */
    public byte[] startBytes(int width) {
        if (bytes.length < width) {
            bytes = new byte[(width + 3) & -4];
            bytesAsFloats =
                    ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asFloatBuffer();
        }
        form = Form.BYTES;
        size = width;
        return bytes;
    }

    /** Makes this a dense row, and returns the array to fill. */
    public float[] startFloats(int width) {
        if (floats.length < width) {
            floats = new float[width];
        }
        form = Form.FLOATS;
        isChecked = false;
        size = width;
        return floats;
    }

    /** Makes this a sparse row of {@code count} entries, to be written to {@link #columns} and {@link #values}. */
    public void startSparse(int count) {
        if (columns.length < count) {
            columns = Arrays.copyOf(columns, Capacity.grown(count));
            values = Arrays.copyOf(values, columns.length);
        }
        form = Form.SPARSE;
        size = count;
    }

    /** Copies another row's non-zero entries. */
    public void set(Row source) {
        startSparse(source.toSparse());
        System.arraycopy(source.columns, 0, columns, 0, size);
        System.arraycopy(source.values, 0, values, 0, size);
    }

    /** Copies a caller's dense row, and checks it. */
    public void setFloats(float[] input, int width, Routines routines) {
        if (input.length != width) {
            throw new IllegalArgumentException("the row has " + input.length + " features, not " + width);
        }
        System.arraycopy(input, 0, startFloats(width), 0, width);
        // The sum of the squares is finite only if every value is, and is quicker to find.
        isChecked = Float.isFinite(routines.dense(Routine.DOT, width).dot(floats, 0, floats, 0, width));
        for (int j = 0; !isChecked && j < width; j++) {
            if (Float.isInfinite(floats[j])) {
                throw new IllegalArgumentException("feature " + j + " is infinite");
            }
        }
    }

    /** Copies a caller's entries, given in any order, and checks them. */
    public void setEntries(int[] indices, float[] input) {
        if (indices.length != input.length) {
            throw new IllegalArgumentException(indices.length + " indices for " + input.length + " values");
        }
        startSparse(indices.length);
        System.arraycopy(indices, 0, columns, 0, size);
        System.arraycopy(input, 0, values, 0, size);
        if (isTidy()) {
            return;
        }
        for (int i = 0; i < size; i++) {
            if (indices[i] < 0 || !Float.isFinite(input[i])) {
                throw new IllegalArgumentException("index " + indices[i] + " with value " + input[i] + " is not valid");
            }
        }
        int repeated = tidy();
        if (repeated >= 0) {
            throw new IllegalArgumentException("index " + repeated + " occurs twice in a row");
        }
    }

    /** Appends an entry to a sparse row. */
    public void add(int column, float value) {
        startSparse(size + 1);
        columns[size - 1] = column;
        values[size - 1] = value;
    }

    /** Sorts a sparse row by column and drops its zeros. Returns a column that occurs twice, or -1. */
    public int tidy() {
        if (isTidy()) {
            return -1;
        }
        sort();
        int kept = 0;
        int previous = -1;
        for (int i = 0; i < size; i++) {
            if (columns[i] == previous) {
                return previous;
            }
            previous = columns[i];
            columns[kept] = previous;
            values[kept] = values[i];
            kept += nonZero(values[i]);
        }
        size = kept;
        return -1;
    }

    /**
     * Returns whether the columns ascend and all values are finite and non-zero. Most rows pass, and the test is far
     * cheaper than a sort.
     */
    private boolean isTidy() {
        int previous = -1;
        for (int i = 0; i < size; i++) {
            float magnitude = Math.abs(values[i]);
            if (columns[i] <= previous || !(magnitude > 0 && magnitude <= Float.MAX_VALUE)) {
                return false;
            }
            previous = columns[i];
        }
        return true;
    }

    private void sort() {
        if (entries.length < size) {
            entries = new long[columns.length];
        }
        for (int i = 0; i < size; i++) {
            entries[i] = ((long) columns[i] << 32) | Integer.toUnsignedLong(Float.floatToRawIntBits(values[i]));
        }
        Arrays.sort(entries, 0, size);
        for (int i = 0; i < size; i++) {
            columns[i] = (int) (entries[i] >>> 32);
            values[i] = Float.intBitsToFloat((int) entries[i]);
        }
    }

    /** Subtracts {@code amounts[column]} from a sparse row for each column in {@code sortedColumns}. */
    public void subtract(int[] sortedColumns, float[] amounts) {
        int from = size - 1;
        int total = size + sortedColumns.length;
        startSparse(total);
        // Merges backwards into the enlarged arrays, then moves the merged entries down to follow the untouched ones.
        int to = total;
        for (int i = sortedColumns.length - 1; i >= 0; i--) {
            for (; from >= 0 && columns[from] > sortedColumns[i]; from--) {
                columns[--to] = columns[from];
                values[to] = values[from];
            }
            float old = from >= 0 && columns[from] == sortedColumns[i] ? values[from--] : 0;
            if (old != amounts[sortedColumns[i]]) {
                columns[--to] = sortedColumns[i];
                values[to] = old - amounts[sortedColumns[i]];
            }
        }
        System.arraycopy(columns, to, columns, from + 1, total - to);
        System.arraycopy(values, to, values, from + 1, total - to);
        size = from + 1 + total - to;
    }

    /** Drops a sparse row's entries from column {@code width} on. */
    public void cut(int width) {
        while (size > 0 && columns[size - 1] >= width) {
            size--;
        }
    }

    /** Returns whether the row is in sparse form. */
    public boolean isSparse() {
        return form == Form.SPARSE;
    }

    /** Returns whether the row is dense, and known to have no gap. */
    public boolean isComplete() {
        return form == Form.BYTES || (form == Form.FLOATS && isChecked);
    }

    /** Returns whether the row is held as bytes. */
    public boolean isBytes() {
        return form == Form.BYTES;
    }

    /** Returns the width of a dense row, or the number of entries in a sparse one. */
    public int size() {
        return size;
    }

    /** Returns a sparse row's columns. */
    public int[] columns() {
        return columns;
    }

    /** Returns a sparse row's values. */
    public float[] values() {
        return values;
    }

    /** Turns the row into its non-zero entries, in column order, and returns their number. */
    public int toSparse() {
        if (form == Form.SPARSE) {
            return size;
        }
        int width = size;
        float[] dense = toFloats(width);
        startSparse(width);
        // Every entry is written and only the non-zero ones are kept, since a branch here would be unpredictable.
        int count = 0;
        for (int j = 0; j < width; j++) {
            columns[count] = j;
            values[count] = dense[j];
            count += nonZero(dense[j]);
        }
        size = count;
        return count;
    }

    /** Turns the row into {@code width} floats; a dense row must have that width already. */
    public float[] toFloats(int width) {
        Form old = form;
        int count = size;
        float[] dense = startFloats(width);
        if (old == Form.BYTES) {
            for (int j = 0; j < width; j++) {
                dense[j] = bytes[j] & 0xFF;
            }
        } else if (old == Form.SPARSE) {
            Arrays.fill(dense, 0, width, 0f);
            for (int i = 0; i < count; i++) {
                dense[columns[i]] = values[i];
            }
        }
        return dense;
    }

    /** Turns a dense row into bytes if every value is a whole number from 0 to 255. */
    void narrow() {
        if (form == Form.FLOATS) {
            byte[] narrow = startBytes(size);
            for (int j = 0; j < size; j++) {
                narrow[j] = (byte) lowByte(floats[j]);
                if ((narrow[j] & 0xFF) != floats[j]) {
                    form = Form.FLOATS;
                    return;
                }
            }
        }
    }

    /** Returns the values of a row that {@link #isBytes}. */
    public byte[] bytes() {
        return bytes;
    }

    /** Keeps a dense row's columns from {@code from} up to {@code to}, and numbers them from 0. */
    public void slice(int from, int to) {
        size = to - from;
        Object array = form == Form.BYTES ? bytes : floats;
        System.arraycopy(array, from, array, 0, size);
    }

    /**
     * Returns the low byte of a small non-negative integer. Adding 2²³ moves it into the low bits of the mantissa,
     * which avoids a cast's checks for NaN and overflow.
     */
    static int lowByte(float value) {
        return Float.floatToRawIntBits(value + 0x1p23f) & 0xFF;
    }

    /** Returns 0 for ±0 and otherwise 1, without a branch. */
    private static int nonZero(float value) {
        return -Magnitude.of(value) >>> 31;
    }

    /** Returns one value of a dense row. */
    public float get(int column) {
        return form == Form.BYTES ? bytes[column] & 0xFF : floats[column];
    }

    /** Moves each entry to the column {@code target(column)}, or drops it if that is -1. The row becomes sparse. */
    public void renumber(IntUnaryOperator target) {
        int kept = 0;
        for (int i = 0, entries = toSparse(); i < entries; i++) {
            columns[kept] = target.applyAsInt(columns[i]);
            values[kept] = values[i];
            kept += columns[kept] < 0 ? 0 : 1;
        }
        size = kept;
        tidy();
    }
}
