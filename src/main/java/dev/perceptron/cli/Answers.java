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
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The CSV that {@code predict} writes: the kept cells, the class, its scores or probabilities, and its explanation. */
final class Answers {
    private static final int PIECE = 1 << 16;
    private static final int MOST_REASONS = 10_000;

    private final Model model;
    private final Options speedOptions;
    private final boolean withScores;
    private final boolean withProbabilities;
    private final int reasons;
    private final List<String> keptNames;
    private final Queue<List<String>> kept = new ArrayDeque<>();
    private final Queue<List<String>> unseen = new ArrayDeque<>();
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
        if (arguments.has("explain") && (reasons < 1 || reasons > MOST_REASONS)) {
            throw new OptionException("--explain takes a number from 1 to " + MOST_REASONS);
        }
        keptNames = Stream.of(arguments.items("keep")).distinct().toList();
        for (String name : model.classes()) {
            classCells.put(name, name.isEmpty() ? "\"\"" : cell(Text.printable(name)));
        }
        text.append(
                keptNames.isEmpty()
                        ? ""
                        : header().stream().map(AnswerColumns::cell).collect(Collectors.joining(",", "", "\n")));
    }

    DataFile keepFrom(DataFile file) {
        return (reasons == 0 ? file : file.onUnseen(unseen::add)).keep(keptNames, kept::add);
    }

    /**
     * A heading of the answer gets a prefix if another column has it already. So does the class beside a kept feature, or the output could
     * not be told from training data.
     */
    private List<String> header() {
        List<String> names = new ArrayList<>(keptNames);

        List<String> answer = new ArrayList<>(List.of((keepsAFeature() ? PREDICTED : "") + labelName(model)));
        answer.addAll(withScores ? scoreNames(model) : withProbabilities ? probabilityNames(model) : List.of());
        answer.addAll(AnswerColumns.explanationNames(reasons));
        for (String wanted : answer) {
            String name = wanted;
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

    /** Returns the kind of file that {@code predict} may replace. */
    FileKind kind() {
        return new FileKind(
                "clearly an output of predict for this model's classes",
                new EarlierAnswers(
                        model, header(), AnswerColumns.explanationNames(reasons).size())::recognises);
    }

    void write(Dataset batch, Consumer<String> out) {
        double[] scores = withScores || withProbabilities ? model.scores(batch, speedOptions) : new double[0];
        String[] classes = scores.length == 0 ? model.predict(batch, speedOptions) : model.classesOf(scores);
        double[] numbers = withProbabilities ? calibration().probabilities(scores, model.planes()) : scores;
        int each = numbers.length / classes.length;
        for (int row = 0; row < classes.length; row++) {
            for (String written : keptNames.isEmpty() ? List.<String>of() : kept.remove()) {
                text.append(cell(written)).append(',');
            }
            text.append(classCells.get(classes[row]));
            for (int i = row * each; i < (row + 1) * each; i++) {
                text.append(',').append(NumberOutput.toString(numbers[i], true));
            }
            if (reasons > 0) {
                append(model.explain(batch, row));
            }
            text.append('\n');
            if (text.length() > PIECE || row == classes.length - 1) {
                out.accept(text.toString());
                text.setLength(0);
            }
        }
    }

    /** Every line gets the same number of cells, some of which may be empty. */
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
        text.append(',').append(unseen.isEmpty() ? "" : cell(Text.printable(String.join("; ", unseen.remove()))));
    }

    private Calibration calibration() {
        return model.calibration()
                .orElseThrow(() ->
                        new IllegalArgumentException("the model has no probabilities; train it with `calibrate`"));
    }
}
