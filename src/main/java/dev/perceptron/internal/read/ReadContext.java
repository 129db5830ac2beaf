package dev.perceptron.internal.read;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The state of one pass over a file of any format: the options, the row sink, the labels and the notes. */
public final class ReadContext {
    private static final int MERGES_SHOWN = 4;

    public final String name;
    public final ReadOptions options;
    public final RowSink sink;

    /** The columns of the model that the file is read for, or null if they are inferred from the file. */
    public final @Nullable Columns expected;

    /** Whether rows without a label are left out. */
    public final boolean needsLabels;

    public final List<String> notes = new ArrayList<>();

    /**
     * The labels seen so far. Labels that differ only in case are merged only when reading for a new model, since a
     * trained model matches labels to its classes itself.
     */
    public Categories labels;

    /** The number of rows kept. */
    public long rows;

    /** The number of rows without a label, whether kept or not. */
    public long unlabelled;

    /** The encoding of a text file. */
    public Charset charset = StandardCharsets.UTF_8;

    /** The text values and terms in a labelled file that the model does not have yet. */
    public List<Contents.Addition> additions = List.of();

    /** The width of labelled LIBSVM rows that are read for a model, which may exceed the model's width; else 0. */
    public int width;

    private long parsed;

    /**
     * Prepares to read to disk or to memory. If {@code batches} is not null, it receives the rows in batches of at most
     * {@code batchRows}.
     */
    public ReadContext(
            String name,
            ReadOptions options,
            @Nullable Columns expected,
            boolean isOnDisk,
            int batchRows,
            @Nullable Consumer<Contents> batches) {
        this.name = name;
        this.options = options;
        this.expected = expected;
        needsLabels = expected == null || isOnDisk;
        sink = new RowSink(
                isOnDisk,
                batchRows,
                batches == null ? null : () -> batches.accept(contents(Objects.requireNonNull(expected))));
        labels = new Categories(expected == null ? Columns.Spelling.CASELESS : Columns.Spelling.TIDIED);
    }

    /** Returns the rows read since the last call, with their columns and the notes. */
    public Contents contents(Columns columns) {
        return new Contents(
                columns,
                List.copyOf(notes),
                sink.finish(Math.max(columns.width() + additions.size(), width), labels.names(), options.threads),
                List.copyOf(additions));
    }

    /** Reports {@code count} more rows to the progress listener, and checks for an interrupt. */
    public void parsed(int count) {
        Workers.checkInterrupt();
        options.progress.accept(parsed += count);
    }

    /** Adds a row of a binary array. An empty {@code label} means that it has none. */
    public void add(Row row, String label) {
        row.label = label.isEmpty() ? Row.NO_LABEL : checked(labels.count(label));
        if (label.isEmpty()) {
            unlabelled++;
        }
        if (!label.isEmpty() || !needsLabels) {
            rows++;
            sink.add(row);
        }
    }

    /** Returns a label's code unchanged, or throws if there are too many classes. */
    int checked(int code) {
        if (code >= Limits.CLASSES) {
            throw uncheckedError(Labels.TOO_MANY);
        }
        return code;
    }

    public void requireRows() throws BadFileException {
        if (rows == 0) {
            throw error(unlabelled > 0 ? "no row has a label" : "the file has no rows of data");
        }
    }

    /**
     * Checks that there were rows, inserts a summary as the first note, and adds notes on merged and missing labels.
     */
    public void finish(String format, Columns columns, String labelColumn) throws BadFileException {
        requireRows();
        notes.add(
                0,
                name + ": " + format + "; " + Messages.count(rows, "row") + ", "
                        + Messages.count(columns.width(), "feature"));
        String asWritten = labelColumn.isEmpty() || expected != null ? "" : "; `text " + labelColumn + "` keeps ";
        noteMerges("the labels", labels, asWritten.isEmpty() ? "" : asWritten + "them apart");
        if (unlabelled > 0 && labels.size() > 0) {
            note("skipped " + Messages.count(unlabelled, "row") + " without a label (empty, ?, NA, NaN or null)"
                    + (asWritten.isEmpty() ? "" : asWritten + "NA and the like as classes"));
        }
    }

    /** Adds a note that lists the spellings that were merged into one value, if there are any. */
    public void noteMerges(String where, Categories values, String remedy) {
        Collection<List<String>> merged = values.merged();
        if (!merged.isEmpty()) {
            String shown = merged.stream()
                    .limit(MERGES_SHOWN)
                    .map(spellings -> spellings.stream()
                            .limit(MERGES_SHOWN)
                            .map(Messages::quote)
                            .collect(Collectors.joining(" and ")))
                    .collect(Collectors.joining("; "));
            note("merged spellings of one value in " + where + ": " + shown
                    + (merged.size() > MERGES_SHOWN ? "; ..." : "") + remedy);
        }
    }

    /** Adds a note about a number of things, unless there are none. */
    public void noteCount(String before, long count, String noun, String after) {
        if (count > 0) {
            note(before + Messages.count(count, noun) + after);
        }
    }

    public void note(String text) {
        notes.add(name + ": " + text);
    }

    public BadFileException error(String cause) {
        return new BadFileException(name, cause);
    }

    /** Like {@link #error}, for code that runs in a callback, as the merging of chunks does. */
    public UncheckedBadFileException uncheckedError(String cause) {
        return new UncheckedBadFileException(error(cause));
    }
}
