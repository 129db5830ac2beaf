package dev.perceptron.files;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Labels;
import dev.perceptron.rows.Row;
import dev.perceptron.rows.Workers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One pass over a file, whatever its format: where its rows go, its labels, and what was decided on the way. */
final class Reading {
    private static final int ROWS_PER_REPORT = 256;

    final String name;
    final Hints hints;

    /** The columns of the model that the rows are for; null if the file itself decides them. */
    final @Nullable Columns expected;

    final Labels labels = new Labels();
    final List<String> notes = new ArrayList<>();
    private final boolean needsLabels;
    private final Consumer<Row> sink;
    private final LongConsumer progress;
    private long parsed;
    private long rows;
    private long unlabelled;

    Reading(
            String name,
            Hints hints,
            @Nullable Columns expected,
            boolean needsLabels,
            Consumer<Row> sink,
            LongConsumer progress) {
        this.name = name;
        this.hints = hints;
        this.expected = expected;
        this.needsLabels = needsLabels;
        this.sink = sink;
        this.progress = progress;
    }

    boolean needsLabels() {
        return needsLabels;
    }

    /** Counts a row as parsed. */
    void tick() {
        if (++parsed % ROWS_PER_REPORT == 0) {
            Workers.checkInterrupt();
            progress.accept(parsed);
        }
    }

    /** Passes on a finished row. */
    void emit(Row row) {
        if (row.label == Row.NO_LABEL) {
            unlabelled++;
            if (needsLabels) {
                return;
            }
        }
        rows++;
        sink.accept(row);
    }

    /** Returns the code of a label. */
    int label(String text) throws BadFileException {
        try {
            return labels.code(text);
        } catch (IllegalArgumentException tooMany) {
            throw bad(tooMany.getMessage() + "; is the label a measurement or an identifier?");
        }
    }

    /** Checks that there was something to read, and puts a summary before the other notes. */
    void finish(String format, Columns columns) throws BadFileException {
        if (rows == 0) {
            throw bad(unlabelled > 0 ? "no row has a label" : "the file has no rows of data");
        }
        notes.add(0, name + ": " + format + "; " + count(rows, "row") + ", " + count(columns.width(), "feature"));
        Map<String, String> byLowerCase = new HashMap<>();
        for (String label : labels.names()) {
            String twin = byLowerCase.put(label.toLowerCase(Locale.ROOT), label);
            if (twin != null && label.length() > 1) {
                note("kept the labels " + BadFileException.quote(twin) + " and " + BadFileException.quote(label)
                        + " apart, though they differ only in case");
                break;
            }
        }
        if (unlabelled > 0 && !labels.names().isEmpty()) {
            note("skipped " + count(unlabelled, "row") + " without a label (empty, ?, NA, NaN or null)");
        }
    }

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    void note(String text) {
        notes.add(name + ": " + text);
    }

    BadFileException bad(String cause) {
        return new BadFileException(name, cause);
    }
}
