package dev.perceptron.cli;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.files.DataFile;
import dev.perceptron.learn.Evaluation;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Labelled data on which to evaluate models. It is either held in memory, or read from the file in batches for each
 * evaluation.
 */
final class TestData {
    /** The maximum number of scores, rows times planes, in one batch. */
    static final int BATCH_SCORES = 1 << 20;

    private static final int UNSEEN_LABELS_SHOWN = 8;

    private final DataFile file;
    private final Options speedOptions;
    private final Console console;
    private @Nullable Dataset loaded;
    private List<String> notes = List.of();
    private @Nullable Evaluation total;

    TestData(DataFile file, Options speedOptions, Console console) {
        this.file = file;
        this.speedOptions = speedOptions;
        this.console = console;
    }

    /** Reads the file into memory, so that it is not read again for each evaluation. */
    void load(Columns columns) throws IOException {
        loaded = file.read(columns);
        if (loaded.labelNames().isEmpty()) {
            throw withoutLabels();
        }
        console.notes(loaded.notes());
    }

    private IllegalArgumentException withoutLabels() {
        return new IllegalArgumentException(file + ": it has no labels to compare the predictions with; name them with"
                + " --label (CSV) or --labels (IDX), or use predict");
    }

    /**
     * Evaluates a model. {@code withCurves} keeps the scores for ranking metrics, and applies only to streamed data.
     */
    Evaluation evaluate(Model model, boolean withCurves) {
        if (loaded != null) {
            return model.evaluate(loaded, speedOptions);
        }
        total = null;
        int batchRows = withCurves ? BATCH_SCORES / model.planes() : Integer.MAX_VALUE;
        try {
            notes = file.forEachBatch(model.columns(), batchRows, batch -> add(model, batch, withCurves));
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
        if (total == null) {
            throw withoutLabels();
        }
        return total;
    }

    private void add(Model model, Dataset batch, boolean withCurves) {
        if (!batch.labelNames().isEmpty()) {
            Evaluation part =
                    withCurves ? model.evaluateWithCurves(batch, speedOptions) : model.evaluate(batch, speedOptions);
            total = total == null ? part : total.plus(part);
        }
    }

    /**
     * Evaluates a model, and prints the reader's notes, the labels that were not seen in training, and those that were
     * matched to a class with another spelling. Throws if no row has a known label.
     */
    Evaluation evaluateAndReport(Model model, boolean withCurves) {
        Evaluation evaluation = evaluate(model, withCurves);
        console.notes(notes);
        Map<String, Long> unseen = evaluation.unseenLabels();
        if (!unseen.isEmpty()) {
            long rows = unseen.values().stream().mapToLong(count -> count).sum();
            List<String> shown =
                    unseen.keySet().stream().limit(UNSEEN_LABELS_SHOWN).toList();
            String labels = String.join(", ", shown) + (unseen.size() > shown.size() ? ", ..." : "");
            if (rows == evaluation.rows()) {
                throw new IllegalArgumentException(file + ": every row has a label that was not seen in training: "
                        + labels + "; is the label column the right one?");
            }
            console.note(
                    file + ": counted " + rows + " rows as wrong, whose label was not seen in training: " + labels);
        }
        if (!evaluation.respelledLabels().isEmpty()) {
            console.note(file + ": took "
                    + evaluation.respelledLabels().entrySet().stream()
                            .limit(UNSEEN_LABELS_SHOWN)
                            .map(label -> "'" + label.getKey() + "' for '" + label.getValue() + "'")
                            .collect(Collectors.joining(", ")));
        }
        return evaluation;
    }
}
