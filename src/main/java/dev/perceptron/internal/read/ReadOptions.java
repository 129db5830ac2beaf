package dev.perceptron.internal.read;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.parallel.Workers;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The user's settings for reading a file. A nullable setting that is null is guessed from the file. {@code DataFile}
 * stays immutable by changing only a fresh {@link #copy}.
 */
public final class ReadOptions implements Cloneable {
    public @Nullable String label;
    public List<String> ignored = List.of();
    public List<String> text = List.of();
    public List<String> numbers = List.of();
    public List<String> words = List.of();
    public @Nullable Boolean header;
    public @Nullable Boolean quotes;
    public @Nullable Charset encoding;
    public Columns.@Nullable DateOrder dates;

    /**
     * Whether the text was generated from in-memory records. Its dialect and header are then known, and it has no
     * titles, comments or totals.
     */
    public boolean isFromRecords;

    /** The classes of the model that is to predict the rows; null if the file's labels are wanted. */
    public @Nullable List<String> modelClasses;

    /** The columns whose raw cells are passed to {@link #onKept}, row by row. */
    public List<String> kept = List.of();

    public Consumer<List<String>> onKept = cells -> {};

    /** Receives, for each row, the text values and words that the model does not know. */
    public @Nullable Consumer<List<String>> onUnseen;

    public int threads = Workers.cores();

    /** The approximate size of a chunk in bytes. */
    public int chunk = 1 << 18;

    public LongConsumer progress = rows -> {};

    public ReadOptions copy() {
        try {
            return (ReadOptions) clone();
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    public boolean wantsLabels() {
        return modelClasses == null;
    }

    /** Returns whether any option is set that only a table can use, not counting {@link #label} and {@link #dates}. */
    public boolean hasTableOptions() {
        return !ignored.isEmpty()
                || !text.isEmpty()
                || !numbers.isEmpty()
                || !words.isEmpty()
                || !kept.isEmpty()
                || header != null
                || quotes != null;
    }
}
