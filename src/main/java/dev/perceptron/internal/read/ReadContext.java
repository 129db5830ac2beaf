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

/** One pass over a file, whatever its format: where its rows go, its labels, and what was decided on the way. */
public final class ReadContext {

    private static final int MERGES_SHOWN = 4;

    public final String name;
    public final ReadOptions hints;
    public final RowSink destination;

    /** The columns of the model that the rows are for; null if the file itself decides them. */
    public final @Nullable Columns expected;

    /** Whether rows without a label are left out. */
    public final boolean needsLabels;

    public final List<String> notes = new ArrayList<>();

    /** A model matches labels with its classes by itself, so only a fresh one's are merged by case. */
    public Categories labels;

    /** The rows that were kept, and those that had no label. */
    public long rows;

    public long unlabelled;

    /** The encoding of a text file. */
    public Charset charset = StandardCharsets.UTF_8;

    /** What a labelled file has beyond the model's columns: new text values and terms, or the width of sparse rows. */
    public List<Contents.Addition> additions = List.of();

    public int width;

    private long parsed;

    /** Prepares to read to disk or to memory. With {@code batches}, that gets the rows {@code batchRows} at a time. */
    public ReadContext(
            String name,
            ReadOptions hints,
            @Nullable Columns expected,
            boolean isOnDisk,
            int batchRows,
            @Nullable Consumer<Contents> batches) {
        this.name = name;
        this.hints = hints;
        this.expected = expected;
        needsLabels = expected == null || isOnDisk;
        destination = new RowSink(
                isOnDisk,
                batchRows,
                batches == null ? null : () -> batches.accept(contents(Objects.requireNonNull(expected))));
        labels = new Categories(expected == null ? Columns.Spelling.CASELESS : Columns.Spelling.TIDIED);
    }

    /** Hands over the rows that have been read since the last call. */
    public Contents contents(Columns columns) {
        return new Contents(
                columns,
                List.copyOf(notes),
                destination.finish(Math.max(columns.width() + additions.size(), width), labels.names(), hints.threads),
                List.copyOf(additions));
    }

    /** Counts rows as parsed. */
    public void parsed(int count) {
        Workers.checkInterrupt();
        hints.progress.accept(parsed += count);
    }

    /** Passes on a row of an array, with its label, which is empty if it has none. */
    public void add(Row row, String label) {
        row.label = label.isEmpty() ? Row.NO_LABEL : checked(labels.count(label));
        unlabelled += label.isEmpty() ? 1 : 0;
        if (!label.isEmpty() || !needsLabels) {
            rows++;
            destination.add(row);
        }
    }

    /** Returns the code of a label, or refuses it. */
    int checked(int code) {
        if (code >= Limits.CLASSES) {
            throw new FileFault(bad(Labels.TOO_MANY));
        }
        return code;
    }

    public void requireRows() throws BadFileException {
        if (rows == 0) {
            throw bad(unlabelled > 0 ? "no row has a label" : "the file has no rows of data");
        }
    }

    /** Checks that there was something to read, and puts a summary before the other notes. */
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

    /** Says which spellings were taken for one value. */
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

    public void note(String text) {
        notes.add(name + ": " + text);
    }

    public BadFileException bad(String cause) {
        return new BadFileException(name, cause);
    }
}
