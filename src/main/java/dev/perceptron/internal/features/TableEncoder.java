package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import dev.perceptron.internal.rows.RowOrder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a row of coded cells, or a record, into features. It has a {@link ColumnEncoder} for each column that has
 * features. Thread-safe.
 */
public final class TableEncoder {
    private final ColumnEncoder[] encoders;
    private final int[] slots;

    /** Whether the features are all numeric columns in adjacent cells, so that encoding only slices the row. */
    private final boolean isSlice;

    /**
     * Creates the encoder of a table.
     *
     * @param slots for each column with features, the index of its coded cell in a row; null for 0, 1, 2 and so on
     * @param order overrides the columns' date order, unless it is null
     */
    public TableEncoder(Columns.Table table, int @Nullable [] slots, Columns.@Nullable DateOrder order) {
        List<ColumnEncoder> all = new ArrayList<>();
        boolean areAdjacent = true;
        for (Columns.Column column : table.columns()) {
            if (column.features() > 0) {
                areAdjacent &= column.role() == Columns.Role.NUMBER
                        && (slots == null || slots[all.size()] == slots[0] + all.size());
                all.add(ColumnEncoder.of(column, all.size(), order));
            }
        }
        encoders = all.toArray(new ColumnEncoder[0]);
        this.slots = slots == null ? RowOrder.identity(encoders.length) : slots;
        isSlice = areAdjacent;
    }

    /** Returns the encoder of a column. {@code number} counts only columns that have features. */
    public ColumnEncoder column(int number) {
        return encoders[number];
    }

    /** Returns whether {@link #encode(Row)} would leave a row with this number of coded cells unchanged. */
    public boolean isIdentity(int cells) {
        return isSlice && cells == encoders.length;
    }

    /**
     * Replaces a row's coded cells with its features. Features added by a {@link VocabularyGrowth} may be out of column
     * order.
     */
    public void encode(Row row) {
        if (isSlice) {
            row.slice(slots[0], slots[0] + encoders.length);
            return;
        }
        float[] cells = row.toFloats(row.size());
        row.startSparse(0);
        for (int i = 0, first = 0; i < encoders.length; i++) {
            encoders[i].emit(cells[slots[i]], cells, first, row);
            first += encoders[i].column.features();
        }
    }

    /** Encodes a record, which maps column names to raw values. {@code scratch} must be a dense block. */
    public void encode(Map<String, ?> record, RowBlock scratch, Row into, @Nullable VocabularyGrowth additions) {
        scratch.clear();
        scratch.append(into.startFloats(encoders.length), encoders.length);
        for (int i = 0; i < encoders.length; i++) {
            String name = encoders[i].column.name();
            Object value = record.get(name);
            if (value == null && !record.containsKey(name)) {
                throw new IllegalArgumentException("the record has no '" + name + "'; a gap is a null value");
            }
            try {
                // Not assigned directly, because code() may replace scratch.values with a larger array.
                float cell = value == null ? Float.NaN : encoders[i].code(value, scratch, additions);
                scratch.values[i] = cell;
            } catch (IllegalArgumentException cause) {
                throw new IllegalArgumentException("'" + name + "': '" + value + "'" + cause.getMessage(), cause);
            }
        }
        scratch.endRow(into.label, 1);
        scratch.read(0, into);
        encode(into);
        if (additions != null && into.isSparse()) {
            into.tidy();
        }
    }

    /** Returns the text values and words of a record that the columns lack, named as their features would be. */
    public List<String> unseen(Map<String, ?> record) {
        Set<String> found = new LinkedHashSet<>();
        for (ColumnEncoder encoder : encoders) {
            Object value = record.get(encoder.column.name());
            if (value != null) {
                encoder.addUnseen(value, found);
            }
        }
        return List.copyOf(found);
    }
}
