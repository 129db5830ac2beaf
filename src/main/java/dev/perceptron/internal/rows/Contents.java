package dev.perceptron.internal.rows;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.front.Front;
import java.util.List;

/**
 * What is inside a data set, in memory or on disk.
 *
 * @param notes what was decided while reading
 */
public record Contents(Columns columns, List<String> notes, Windows windows) {
    public static final Front<Contents> IN_MEMORY = new Front<>();
    public static final Front<Contents> ON_DISK = new Front<>();

    public Contents(Columns columns, List<String> notes, Examples examples) {
        this(columns, notes, new Windows.InMemory(examples));
    }

    /** Returns the examples of a data set in memory. */
    public Examples examples() {
        return ((Windows.InMemory) windows).examples();
    }
}
