package dev.perceptron.cli;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Options;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** {@code predict}: a line of CSV for each row, written batch by batch. */
final class PredictCommand implements Command {
    /** The most scores that are held at once. */
    private static final int BATCH_SCORES = 1 << 20;

    @Override
    public List<Flag> flags() {
        return Flag.withDataAndOptions(
                false,
                new Flag("scores", "", "follow the class with its scores: one for two classes, else one per class"),
                new Flag("probabilities", "", "follow the class with one probability per class"),
                Flag.THRESHOLD);
    }

    @Override
    public List<String> examples() {
        return List.of("predict model.json new.csv", "predict model.json - --scores < new.csv > answers.csv");
    }

    @Override
    public void run(Arguments arguments, Console console) throws IOException {
        ModelOnData job = ModelOnData.open(arguments, console);
        Model model = job.model();
        Map<String, String> cells = new HashMap<>();
        for (String name : model.classes()) {
            cells.put(name, cell(name));
        }
        BiFunction<Dataset, Options, double[]> numbers = numbers(model, arguments);
        List<String> notes = job.file()
                .withoutLabels(model.classes().toArray(new String[0]))
                .forEachBatch(
                        model.columns(),
                        BATCH_SCORES / model.planes(),
                        batch -> write(
                                model.predict(batch, job.how()), numbers.apply(batch, job.how()), cells, console));
        console.notes(notes);
        job.fastPath().report(console);
    }

    /** Returns the way to the numbers that follow each class. */
    private static BiFunction<Dataset, Options, double[]> numbers(Model model, Arguments arguments) {
        if (!arguments.has("probabilities")) {
            return arguments.has("scores") ? model::scores : (batch, how) -> new double[0];
        } else if (arguments.has("scores")) {
            throw new OptionException("give --scores or --probabilities, not both");
        }
        return model::probabilities;
    }

    private static void write(String[] classes, double[] scores, Map<String, String> cells, Console console) {
        int planes = scores.length / classes.length;
        for (int row = 0; row < classes.length; row++) {
            console.print(cells.getOrDefault(classes[row], ""));
            for (int plane = 0; plane < planes; plane++) {
                console.print("," + NumberOutput.toString(scores[row * planes + plane], true));
            }
            console.print("\n");
        }
        console.flush();
    }

    /** Writes a label as a CSV cell that a spreadsheet will not take for a formula. */
    private static String cell(String label) {
        boolean looksLikeFormula = label.length() > 1
                && "=+-@".indexOf(label.charAt(0)) >= 0
                && !label.matches("[-+][0-9.]+([eE][-+]?[0-9]+)?");
        String text = Text.printable(looksLikeFormula ? "'" + label : label);
        boolean needsQuotes = text.isEmpty() || text.contains(",") || text.contains(";") || text.contains("\"");
        return needsQuotes ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
