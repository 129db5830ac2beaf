package dev.perceptron.internal.io;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.MemoryRowStore;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.train.LikelyLoops;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One pass over a file, whatever its format: where its rows go, its labels, and what was decided on the way. */
public final class Reading {
    private static final int ROWS_PER_REPORT = 256;

    public final String name;
    public final Hints hints;

    /** The columns of the model that the rows are for; null if the file itself decides them. */
    public final @Nullable Columns expected;

    public final Labels labels = new Labels();
    public final List<String> notes = new ArrayList<>();
    private final boolean needsLabels;
    private final Consumer<Row> sink;
    private final LongConsumer progress;
    private static final int ROWS_FOR_WARM_UP = 32;

    private @Nullable MemoryRowStore firstRows;
    private int sampleWidth;
    private @Nullable Thread warmUp;
    private long parsed;
    private long rows;
    private long unlabelled;

    public Reading(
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

    public boolean needsLabels() {
        return needsLabels;
    }

    /** Counts a row as parsed. */
    public void tick() {
        if (++parsed % ROWS_PER_REPORT == 0) {
            Workers.checkInterrupt();
            progress.accept(parsed);
        }
    }

    /** Passes on a finished row. */
    public void emit(Row row) {
        if (row.label == Row.NO_LABEL) {
            unlabelled++;
            if (needsLabels) {
                return;
            }
        }
        if (firstRows != null) {
            sampleForWarmUp(row, firstRows);
        }
        rows++;
        sink.accept(row);
    }

    /** For a large file: has the vector loops that its rows will meet compiled while the rest is read. */
    public void warmUpSoon() {
        firstRows = new MemoryRowStore();
    }

    private void sampleForWarmUp(Row row, MemoryRowStore sample) {
        sample.add(row);
        sampleWidth = Math.max(
                sampleWidth, row.isSparse() && row.size() > 0 ? row.columns()[row.size() - 1] + 1 : row.size());
        if (sample.count() == ROWS_FOR_WARM_UP) {
            warmUp = LikelyLoops.warmUpFor(
                    sample.rows(sampleWidth), labels.names().size());
            firstRows = null;
        }
    }

    /** Ends the warm-up, if reading was interrupted. */
    public void leaveNoThread() {
        if (warmUp != null && Thread.currentThread().isInterrupted()) {
            Workers.end(List.of(warmUp));
        }
    }

    /** Returns the code of a label. */
    public int label(String text) throws BadFileException {
        try {
            return labels.code(text);
        } catch (IllegalArgumentException tooMany) {
            throw bad(tooMany.getMessage() + "; is the label a measurement or an identifier?");
        }
    }

    /** Checks that there was something to read, and puts a summary before the other notes. */
    public void finish(String format, Columns columns) throws BadFileException {
        if (rows == 0) {
            throw bad(unlabelled > 0 ? "no row has a label" : "the file has no rows of data");
        }
        notes.add(
                0,
                name + ": " + format + "; " + Messages.count(rows, "row") + ", "
                        + Messages.count(columns.width(), "feature"));
        Map<String, String> byLowerCase = new HashMap<>();
        for (String label : labels.names()) {
            String twin = byLowerCase.put(label.toLowerCase(Locale.ROOT), label);
            if (twin != null && label.length() > 1) {
                note("kept the labels " + Messages.quote(twin) + " and " + Messages.quote(label)
                        + " apart, though they differ only in case");
                break;
            }
        }
        if (unlabelled > 0 && !labels.names().isEmpty()) {
            note("skipped " + Messages.count(unlabelled, "row") + " without a label (empty, ?, NA, NaN or null)");
        }
    }

    public void note(String text) {
        notes.add(name + ": " + text);
    }

    public BadFileException bad(String cause) {
        return new BadFileException(name, cause);
    }
}
