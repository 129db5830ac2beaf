package dev.perceptron.internal.rows;

/** One row at a time, as its values in column order. Rows of floats and sparse rows are not copied. For one thread. */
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

    /** Returns a view whose every row is what a buffer holds at that moment. */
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

    /** Storing a reference costs a barrier of the collector, so it is done only when the array changes. */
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
