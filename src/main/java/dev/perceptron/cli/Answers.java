package dev.perceptron.cli;

import static dev.perceptron.cli.AnswerColumns.PREDICTED;
import static dev.perceptron.cli.AnswerColumns.cell;
import static dev.perceptron.cli.AnswerColumns.labelName;
import static dev.perceptron.cli.AnswerColumns.probabilityNames;
import static dev.perceptron.cli.AnswerColumns.scoreNames;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.files.DataFile;
import dev.perceptron.learn.Calibration;
import dev.perceptron.learn.Explanation;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Options;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Formats the CSV that {@code predict} writes. A line holds the input cells named by {@code --keep}, the predicted
 * class, and optionally its scores or probabilities and an explanation.
 */
final class Answers {
    private static final int FLUSH_CHARS = 1 << 16;
    private static final int MAX_REASONS = 10_000;

    private final Model model;
    private final Options speedOptions;
    private final boolean withScores;
    private final boolean withProbabilities;
    private final int reasons;
    private final List<String> keptNames;
    /** The reader adds an entry per row to these two queues, and {@link #writeBatch} removes them in the same order. */
    private final Queue<List<String>> keptCells = new ArrayDeque<>();

    private final Queue<List<String>> unseenValues = new ArrayDeque<>();
    private final Map<String, String> classCells = new HashMap<>();
    private final StringBuilder text = new StringBuilder();

    Answers(Model model, Options speedOptions, Arguments arguments) {
        this.model = model;
        this.speedOptions = speedOptions;
        withScores = arguments.has("scores");
        withProbabilities = arguments.has("probabilities");
        if (withScores && withProbabilities) {
            throw new OptionException("give --scores or --probabilities, not both");
        }
        reasons = arguments.count("explain", 0);
        if (arguments.has("explain") && (reasons < 1 || reasons > MAX_REASONS)) {
            throw new OptionException("--explain takes a number from 1 to " + MAX_REASONS);
        }
        keptNames = Stream.of(arguments.items("keep")).distinct().toList();
        for (String name : model.classes()) {
            classCells.put(name, name.isEmpty() ? "\"\"" : cell(Text.printable(name)));
        }
        if (!keptNames.isEmpty()) {
            text.append(header().stream().map(AnswerColumns::cell).collect(Collectors.joining(",", "", "\n")));
        }
    }

    /** Predicts every row of a file, passes the lines to {@code out}, and returns the reader's notes. */
    List<String> write(DataFile file, Consumer<String> out) throws IOException {
        return (reasons == 0 ? file : file.onUnseen(unseenValues::add))
                .keep(keptNames, keptCells::add)
                .withoutLabels(model.classes().toArray(new String[0]))
                .forEachBatch(model.columns(), TestData.BATCH_SCORES / model.planes(), batch -> writeBatch(batch, out));
    }

    /**
     * Returns the headings: the kept columns, then the output columns. An output heading gets the prefix "predicted "
     * if its name is already in use. The class heading also gets it if a feature column is kept, because the output
     * would otherwise look like training data.
     */
    private List<String> header() {
        List<String> names = new ArrayList<>(keptNames);
        List<String> outputNames = new ArrayList<>(List.of((keepsAFeature() ? PREDICTED : "") + labelName(model)));
        outputNames.addAll(withScores ? scoreNames(model) : withProbabilities ? probabilityNames(model) : List.of());
        outputNames.addAll(AnswerColumns.explanationNames(reasons));
        for (String name : outputNames) {
            while (keptNames.stream().anyMatch(name::equalsIgnoreCase) || names.contains(name)) {
                name = PREDICTED + name;
            }
            names.add(name);
        }
        return names;
    }

    private boolean keepsAFeature() {
        return model.columns() instanceof Columns.Table table
                && table.columns().stream()
                        .anyMatch(column ->
                                column.features() > 0 && keptNames.stream().anyMatch(column.name()::equalsIgnoreCase));
    }

    /** Returns the kind of file that {@code predict} may overwrite without {@code --force}: its own earlier output. */
    FileKind kind() {
        int explanationColumns = AnswerColumns.explanationNames(reasons).size();
        EarlierAnswers earlier = new EarlierAnswers(model, header(), explanationColumns);
        return new FileKind("clearly an output of predict for this model's classes", earlier::recognises);
    }

    /** Predicts a batch, and passes its lines to {@code out} in pieces of about {@link #FLUSH_CHARS} characters. */
    private void writeBatch(Dataset batch, Consumer<String> out) {
        double[] scores = withScores || withProbabilities ? model.scores(batch, speedOptions) : new double[0];
        String[] classes = scores.length == 0 ? model.predict(batch, speedOptions) : model.classesOf(scores);
        double[] numbers = withProbabilities ? calibration().probabilities(scores, model.planes()) : scores;
        int numbersPerRow = numbers.length / classes.length;
        for (int row = 0; row < classes.length; row++) {
            if (!keptNames.isEmpty()) {
                for (String keptCell : keptCells.remove()) {
                    text.append(cell(keptCell)).append(',');
                }
            }
            text.append(classCells.get(classes[row]));
            for (int i = row * numbersPerRow; i < (row + 1) * numbersPerRow; i++) {
                text.append(',').append(NumberOutput.toString(numbers[i], true));
            }
            if (reasons > 0) {
                append(model.explain(batch, row));
            }
            text.append('\n');
            if (text.length() > FLUSH_CHARS || row == classes.length - 1) {
                out.accept(text.toString());
                text.setLength(0);
            }
        }
    }

    /** Appends the cells of an explanation. Missing reasons are left empty, so that all lines have as many cells. */
    private void append(Explanation explanation) {
        text.append(',')
                .append(classCells.get(explanation.rival()))
                .append(',')
                .append(NumberOutput.toString(explanation.base(), true));
        explanation.contributions().stream().limit(reasons).forEach(part -> text.append(',')
                .append(cell(Text.printable(part.name())))
                .append(',')
                .append(NumberOutput.toString(part.amount(), true)));
        text.append(
                ",,".repeat(Math.max(0, reasons - explanation.contributions().size())));
        text.append(',')
                .append(unseenValues.isEmpty() ? "" : cell(Text.printable(String.join("; ", unseenValues.remove()))));
    }

    private Calibration calibration() {
        return model.calibration()
                .orElseThrow(() ->
                        new IllegalArgumentException("the model has no probabilities; train it with `calibrate`"));
    }
}
