package dev.perceptron.internal.read;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One pass over a file, whatever its format: where its rows go, its labels, and what was decided on the way. */
public final class Reading {

    private static final int MERGES_SHOWN = 4;

    public final String name;
    public final Hints hints;
    public final Destination destination;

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

    private final Origins origins;
    private long parsed;

    /** Prepares to read to disk or to memory. With {@code batches}, that gets the rows {@code batchRows} at a time. */
    public Reading(
            String name,
            Hints hints,
            @Nullable Columns expected,
            boolean isOnDisk,
            int batchRows,
            @Nullable Consumer<Contents> batches) {
        this.name = name;
        this.hints = hints;
        this.expected = expected;
        needsLabels = expected == null || isOnDisk;
        destination = new Destination(
                isOnDisk,
                batchRows,
                batches == null ? null : () -> batches.accept(contents(Objects.requireNonNull(expected))));
        labels = new Categories(expected == null ? Columns.Spelling.ANY_CASE : Columns.Spelling.TIDIED);
        origins = new Origins(expected == null ? new Columns.Indexed(1) : expected);
    }

    /** Hands over the rows that have been read since the last call. */
    public Contents contents(Columns columns) {
        return destination.finish(columns, labels.names(), List.copyOf(notes), hints.threads);
    }

    /** Counts rows as parsed. */
    public void parsed(int count) {
        Workers.checkInterrupt();
        hints.progress.accept(parsed += count);
    }

    /** Counts a row, and returns whether it is to be kept. */
    public boolean keeps(Row row) {
        unlabelled += row.label == Row.NO_LABEL ? 1 : 0;
        if (row.label == Row.NO_LABEL && needsLabels) {
            return false;
        }
        rows++;
        return true;
    }

    /** Passes on a row of raw features. */
    public void emit(Row row) {
        origins.subtractFrom(row, feature -> true);
        emitLessOrigins(row);
    }

    /** Passes on a row whose origins have been subtracted. */
    public void emitLessOrigins(Row row) {
        if (keeps(row)) {

            destination.add(row);
        }
    }

    /** Returns the code of a label that has been counted. */
    public int code(Categories.Written label) {
        if (label.code >= Limits.CLASSES) {
            throw new FileFault(bad("the labels have more than " + Limits.CLASSES
                    + " classes, which is the limit; is the label a measurement or an identifier?"));
        }
        return label.code;
    }

    /** Counts a label, and returns its code. */
    public int label(String text) {
        Categories.Written label = labels.find(text, 0);
        label.count++;
        return code(label);
    }

    /** Checks that there was something to read, and puts a summary before the other notes. */
    public void finish(String format, Columns columns, String labelColumn) throws BadFileException {
        if (rows == 0) {
            throw bad(unlabelled > 0 ? "no row has a label" : "the file has no rows of data");
        }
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
