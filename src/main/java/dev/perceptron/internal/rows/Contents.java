package dev.perceptron.internal.rows;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.front.Front;
import java.util.List;

/**
 * The contents of a data set, in memory or on disk.
 *
 * @param notes messages about the decisions that were made while reading
 * @param additions for a table that was read for a model, the values and terms that the model does not have. They are
 *     the rows' features from {@code columns.width()} on, and only resumed training uses them.
 */
public record Contents(Columns columns, List<String> notes, Windows windows, List<Addition> additions) {
    /** A text value or term that is new to a model. {@code column} counts only columns that have features. */
    public record Addition(int column, String text) {}

    public static final Front<Contents> IN_MEMORY = new Front<>();
    public static final Front<Contents> ON_DISK = new Front<>();

    public Contents(Columns columns, List<String> notes, Examples examples) {
        this(columns, notes, new Windows.InMemory(examples), List.of());
    }

    /** Returns the examples of a data set in memory. */
    public Examples examples() {
        return ((Windows.InMemory) windows).examples();
    }
}
