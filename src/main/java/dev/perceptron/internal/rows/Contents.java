package dev.perceptron.internal.rows;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.front.Front;
import java.util.List;

/**
 * What is inside a data set, in memory or on disk.
 *
 * @param notes what was decided while reading
 * @param additions what the rows' features past the columns' last stand for, if a table was read for a model; only training on uses those
 */
public record Contents(Columns columns, List<String> notes, Windows windows, List<Addition> additions) {
    /** A text value or a term that a model lacks, in a column that is counted among those with features. */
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
