package dev.perceptron.cli;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code predict}: a line of CSV for each row, written batch by batch. */
final class PredictCommand implements Command {
    /** The most scores that are held at once. */
    private static final int BATCH_SCORES = 1 << 20;

    @Override
    public List<Flag> flags() {
        return Flag.withDataAndOptions(
                false,
                new Flag("scores", "", "follow the class with its scores: one for two classes, else one per class"));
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
        boolean withScores = arguments.has("scores");
        List<String> notes = job.file()
                .withoutLabels(model.classes().toArray(new String[0]))
                .forEachBatch(
                        model.columns(),
                        BATCH_SCORES / (withScores ? model.planes() : 1),
                        batch -> write(model, batch, job.how(), cells, withScores, console));
        console.notes(notes);
        job.fastPath().report(console);
    }

    private static void write(
            Model model, Dataset batch, Options how, Map<String, String> cells, boolean withScores, Console console) {
        String[] classes = model.predict(batch, how);
        int planes = withScores ? model.planes() : 0;
        double[] scores = withScores ? model.scores(batch, how) : new double[0];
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
