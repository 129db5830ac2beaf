package dev.perceptron.cli;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.files.DataFile;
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

/** The CSV that {@code predict} writes: the kept cells, the class, and its scores or probabilities. */
final class Answers {
    private static final int PIECE = 1 << 16;

    private final Model model;
    private final Options how;
    private final boolean withScores;
    private final boolean withProbabilities;
    private final List<String> keptNames;
    private final Queue<List<String>> kept = new ArrayDeque<>();
    private final Map<String, String> classCells = new HashMap<>();
    private final StringBuilder text = new StringBuilder();

    Answers(Model model, Options how, Arguments arguments) {
        this.model = model;
        this.how = how;
        withScores = arguments.has("scores");
        withProbabilities = arguments.has("probabilities");
        if (withScores && withProbabilities) {
            throw new OptionException("give --scores or --probabilities, not both");
        }
        keptNames = List.of(arguments.items("keep"));
        for (String name : model.classes()) {
            classCells.put(name, name.isEmpty() ? "\"\"" : cell(Text.printable(name)));
        }
        text.append(keptNames.isEmpty() ? "" : header() + "\n");
    }

    DataFile keepFrom(DataFile file) {
        return file.keep(keptNames, kept::add);
    }

    private String header() {
        List<String> names = new ArrayList<>(keptNames);
        List<Columns.Column> columns =
                model.columns() instanceof Columns.Table table && table.hasHeader() ? table.columns() : List.of();
        names.add(columns.stream()
                .filter(column -> column.role() == Columns.Role.LABEL)
                .map(Columns.Column::name)
                .findFirst()
                .orElse("label"));
        if (withScores && model.planes() == 1) {
            names.add("score");
        } else if (withScores || withProbabilities) {
            model.classes().forEach(name -> names.add((withScores ? "score " : "probability ") + name));
        }
        return names.stream().map(Answers::cell).collect(Collectors.joining(","));
    }

    /** Returns whether a file with this first line holds earlier answers, and not data. Answers that keep every feature could be either. */
    boolean couldStartWith(String line) {
        boolean lacksAFeature = !(model.columns() instanceof Columns.Table table)
                || table.columns().stream()
                        .anyMatch(column ->
                                column.features() > 0 && keptNames.stream().noneMatch(column.name()::equalsIgnoreCase));
        return (line.equals(header()) && lacksAFeature) || classCells.containsValue(line);
    }

    void write(Dataset batch, Consumer<String> out) {
        String[] classes = model.predict(batch, how);
        double[] numbers = withProbabilities
                ? model.probabilities(batch, how)
                : withScores ? model.scores(batch, how) : new double[0];
        int each = numbers.length / classes.length;
        for (int row = 0; row < classes.length; row++) {
            for (String written : keptNames.isEmpty() ? List.<String>of() : kept.remove()) {
                text.append(cell(written)).append(',');
            }
            text.append(classCells.get(classes[row]));
            for (int i = row * each; i < (row + 1) * each; i++) {
                text.append(',').append(NumberOutput.toString(numbers[i], true));
            }
            text.append('\n');
            if (text.length() > PIECE || row == classes.length - 1) {
                out.accept(text.toString());
                text.setLength(0);
            }
        }
    }

    /** Writes text as a CSV cell that a spreadsheet will not take for a formula, nor a terminal for a command. */
    private static String cell(String written) {
        boolean looksLikeFormula = written.length() > 1
                && "=+-@".indexOf(written.charAt(0)) >= 0
                && !written.matches("[-+][0-9.]+([eE][-+]?[0-9]+)?");
        String safe = looksLikeFormula ? "'" + written : written;
        String text = safe.indexOf('\n') < 0
                ? Text.printable(safe)
                : safe.lines().map(Text::printable).collect(Collectors.joining("\n"));
        boolean needsQuotes = text.contains(",") || text.contains(";") || text.contains("\"") || text.contains("\n");
        return needsQuotes ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
