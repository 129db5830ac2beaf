package dev.perceptron.internal.read;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.parallel.Workers;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What the user has settled about a file, and so is not guessed. A data file changes only its own fresh copy. */
public final class ReadOptions {
    public @Nullable String label;
    public List<String> ignored = List.of();
    public List<String> text = List.of();
    public List<String> numbers = List.of();
    public List<String> words = List.of();
    public @Nullable Boolean header;
    public @Nullable Boolean quotes;
    public @Nullable Charset encoding;
    public Columns.@Nullable DateOrder dates;

    /** Whether the text was written from records, so that its dialect and its header are known, and every other line is a row. */
    public boolean areRecords;

    /** The classes of the model that is to predict the rows; null if the file's labels are wanted. */
    public @Nullable List<String> predicted;

    /** Columns whose cells go to {@link #onKept} as they are written, row by row. */
    public List<String> kept = List.of();

    public Consumer<List<String>> onKept = cells -> {};

    /** Gets each row's text values and words that the model does not know. */
    public @Nullable Consumer<List<String>> onUnseen;

    public int threads = Workers.cores();

    /** About the bytes that a thread parses at a time. */
    public int chunk = 1 << 18;

    public LongConsumer progress = rows -> {};

    public ReadOptions copy() {
        ReadOptions copy = new ReadOptions();
        copy.label = label;
        copy.ignored = ignored;
        copy.text = text;
        copy.numbers = numbers;
        copy.words = words;
        copy.kept = kept;
        copy.onKept = onKept;
        copy.onUnseen = onUnseen;
        copy.header = header;
        copy.quotes = quotes;
        copy.encoding = encoding;
        copy.dates = dates;
        copy.areRecords = areRecords;
        copy.predicted = predicted;
        copy.threads = threads;
        copy.chunk = chunk;
        copy.progress = progress;
        return copy;
    }

    public boolean wantsLabels() {
        return predicted == null;
    }

    public boolean concernColumns() {
        return !ignored.isEmpty()
                || !text.isEmpty()
                || !numbers.isEmpty()
                || !words.isEmpty()
                || !kept.isEmpty()
                || header != null
                || quotes != null;
    }
}
