package dev.perceptron.internal.rows;

/**
 * A cursor that exposes one row at a time as columns and values, in column order. {@link SparseRows} and checked
 * {@link FloatRows} are read in place, and other rows through a buffer. Not thread-safe.
 */
public final class RowView {
    private final RowSource rows;
    private final Row buffer;
    private int[] allColumns = {};

    // Entry i of the row has the value values[firstValue + i] in the column columns[firstColumn + i].
    public int[] columns = {};
    public float[] values = {};
    public int firstColumn;
    public int firstValue;
    public int size;

    /** Whether the entries are all the columns. */
    public boolean isDense;

    public RowView(RowSource rows) {
        this(rows, new Row());
        if (rows instanceof SparseRows sparse) {
            columns = sparse.columns();
            values = sparse.values();
        }
    }

    private RowView(RowSource rows, Row buffer) {
        this.rows = rows;
        this.buffer = buffer;
    }

    /**
     * Returns a view of a buffer: {@link #moveTo} ignores the row number, and exposes the buffer's current contents.
     */
    public static RowView of(Row buffer) {
        return new RowView(RowSource.of(1, 0, (row, into) -> {}), buffer);
    }

    public void moveTo(int row) {
        if (rows instanceof SparseRows sparse) {
            firstColumn = sparse.firstColumn(row);
            firstValue = sparse.firstValue(row);
            size = sparse.entries(row);
        } else if (rows instanceof FloatRows floats && floats.isChecked) {
            firstValue = row * floats.width();
            point(true, floats.values, floats.width());
        } else {
            rows.read(row, buffer);
            point(
                    !buffer.isSparse(),
                    buffer.isSparse() ? buffer.values() : buffer.toFloats(buffer.size()),
                    buffer.size());
        }
    }

    /** Points the view at a row. The arrays are assigned only if they change, to avoid GC write barriers. */
    @SuppressWarnings("ReferenceEquality")
    private void point(boolean dense, float[] rowValues, int entries) {
        isDense = dense;
        size = entries;
        if (dense && allColumns.length < entries) {
            allColumns = RowOrder.identity(entries);
        }
        int[] rowColumns = dense ? allColumns : buffer.columns();
        if (values != rowValues || columns != rowColumns) {
            values = rowValues;
            columns = rowColumns;
        }
    }
}
