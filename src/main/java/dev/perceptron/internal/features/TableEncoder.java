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

/** Turns a row of coded cells, or a record, into features, with a {@link ColumnEncoder} for each column that has any. Safe to share. */
public final class TableEncoder {
    private final ColumnEncoder[] encoders;
    private final int[] slots;

    /** Whether the features are all numbers, and lie side by side among the cells. */
    private final boolean isSlice;

    /** The columns with features have their coded cells at {@code slots}, or else in their order. A date {@code order} overrides their own. */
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

    /** Returns the encoder of a column, counted among those with features. */
    public ColumnEncoder column(int number) {
        return encoders[number];
    }

    /** Returns whether a row of so many coded cells is its features already. */
    public boolean isIdentity(int cells) {
        return isSlice && cells == encoders.length;
    }

    /** Turns a row of coded cells into its features. Any additions among them are not in order. */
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

    /** Writes the features of a record of raw values by column name, with a dense block as working space. */
    public void encode(Map<String, ?> record, RowBlock space, Row into, @Nullable VocabularyGrowth additions) {
        space.clear();
        space.append(into.startFloats(encoders.length), encoders.length);
        for (int i = 0; i < encoders.length; i++) {
            String name = encoders[i].column.name();
            Object value = record.get(name);
            if (value == null && !record.containsKey(name)) {
                throw new IllegalArgumentException("the record has no '" + name + "'; a gap is a null value");
            }
            try {
                float cell = value == null ? Float.NaN : encoders[i].code(value, space, additions);
                space.values[i] = cell;
            } catch (IllegalArgumentException unfit) {
                throw new IllegalArgumentException("'" + name + "': '" + value + "'" + unfit.getMessage(), unfit);
            }
        }
        space.endRow(into.label, 1);
        space.read(0, into);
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
