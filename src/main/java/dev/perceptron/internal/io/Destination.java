package dev.perceptron.internal.io;

import dev.perceptron.internal.rows.MemoryRowStore;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowStore;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Where a file's rows go. */
public interface Destination {
    void add(Row row);

    /** Hears that the input is waiting for the rows so far to be dealt with. */
    default void pause() {}

    /** Hears, before the first row is added or staged, that about so many dense rows of real numbers will come. */
    default void expectFloats(int cells, int rows) {}

    /** Returns a store for rows that cannot be finished until the whole file is known. */
    default RowStore staging() {
        return new MemoryRowStore();
    }

    /** Takes all rows from the store that {@link #staging} gave, each finished by {@code encode}, and labelled by {@code label} unless it has a label. Rows that get none are left out. */
    default void addAll(RowStore staged, @Nullable ToIntFunction<Row> label, Consumer<Row> encode) {
        staged.forEach(row -> {
            row.label = label == null ? row.label : label.applyAsInt(row);
            if (row.label != Row.NO_LABEL) {
                encode.accept(row);
                add(row);
            }
        });
        staged.close();
    }
}
