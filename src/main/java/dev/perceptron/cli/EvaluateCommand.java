package dev.perceptron.cli;

import dev.perceptron.learn.Evaluation;
import dev.perceptron.plot.EvaluationCharts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The {@code evaluate} command: compares a model's predictions with the labels. It reads the data in batches. */
final class EvaluateCommand implements Command {
    /** With more classes than this, the confusion matrix is too wide for a screen and is not printed. */
    private static final int MAX_CLASSES_IN_MATRIX = 30;

    /** With more classes than this, the most confused pairs are listed. */
    private static final int FEW_CLASSES = 12;

    private static final int PAIRS_SHOWN = 10;

    /** With more classes than this, average precision is skipped: it sorts all rows' scores once per class. */
    private static final int MAX_RANKED_CLASSES = 500;

    @Override
    public List<Flag> flags() {
        return Flag.withDataAndOptions(
                false,
                Flag.THRESHOLD,
                new Flag(
                        "plot",
                        "FILE",
                        "draw the confusion matrix, the precision-recall and ROC curves and the calibration, to .png or .svg"),
                Flag.JSON);
    }

    @Override
    public List<String> examples() {
        return List.of(
                "evaluate model.json test.csv",
                "evaluate digits.json mnist:test --json",
                "evaluate model.json test.csv --threshold fraud=0.05");
    }

    @Override
    public void run(Arguments arguments, Console console) throws IOException {
        ModelOnData job = ModelOnData.open(arguments, console);
        Path picture = job.outputs(arguments, console).claimPicture(arguments.value("plot"));
        Evaluation evaluation = TestData.streamed(job.file(), job.speedOptions(), console)
                .evaluateAndReport(job.model(), job.model().planes() <= MAX_RANKED_CLASSES);
        Baseline.note(job.model(), evaluation, "row", console);
        if (picture != null) {
            EvaluationCharts.figure(evaluation).save(picture);
        }
        if (arguments.has(Flag.JSON)) {
            json(evaluation).print(console);
        } else {
            print(evaluation, console);
        }
        job.fastPath().report(console);
    }

    private static void print(Evaluation evaluation, Console console) {
        List<String> classes = evaluation.classes();
        console.println("accuracy  " + Text.accuracy(evaluation.correct(), evaluation.rows()));
        console.println("loss      " + Text.brief(evaluation.loss()) + "\n");
        List<List<String>> summary = new ArrayList<>();
        for (Measure measure : measures(evaluation)) {
            summary.add(List.of(measure.name(), Text.fixed(measure.value(), 4)));
        }
        console.println(Text.table(summary, 1));
        List<List<String>> scores = new ArrayList<>();
        scores.add(List.of("class", "rows", "precision", "recall", "F1", "average precision"));
        for (int c = 0; c < classes.size(); c++) {
            OptionalDouble averagePrecision = evaluation.averagePrecision(c);
            scores.add(List.of(
                    classes.get(c),
                    Long.toString(evaluation.support(c)),
                    Text.fixed(evaluation.precision(c), 4),
                    Text.fixed(evaluation.recall(c), 4),
                    Text.fixed(evaluation.f1(c), 4),
                    averagePrecision.isPresent() ? Text.fixed(averagePrecision.getAsDouble(), 4) : "-"));
        }
        console.print(Text.table(scores, 1));
        printChoices(Thresholds.choices(evaluation), console);
        if (classes.size() > FEW_CLASSES) {
            printPairs(evaluation, console);
        }
        if (classes.size() > MAX_CLASSES_IN_MATRIX) {
            console.println("\n--json gives the confusion matrix of these " + classes.size() + " classes.");
            return;
        }
        List<List<String>> matrix = new ArrayList<>();
        matrix.add(withHeading("true \\ predicted", classes));
        for (int c = 0; c < classes.size(); c++) {
            matrix.add(withHeading(classes.get(c), confusion(evaluation, c)));
        }
        console.println("");
        console.print(Text.table(matrix, 1));
    }

    private static void printChoices(List<Thresholds.Choice> choices, Console console) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("--threshold", "precision", "recall")));
        for (Thresholds.Choice choice : choices) {
            rows.add(List.of(
                    choice.name() + "=" + Text.brief(choice.threshold()),
                    Text.fixed(choice.precision(), 4),
                    Text.fixed(choice.recall(), 4)));
        }
        console.print(choices.isEmpty() ? "" : "\n" + Text.table(rows, 1));
    }

    private static void printPairs(Evaluation evaluation, Console console) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("most confused", "predicted as", "rows")));
        for (Evaluation.Confusion pair : evaluation.mostConfused(PAIRS_SHOWN)) {
            rows.add(List.of(
                    evaluation.classes().get(pair.actual()),
                    evaluation.classes().get(pair.predicted()),
                    Long.toString(pair.rows())));
        }
        console.print(rows.size() == 1 ? "" : "\n" + Text.table(rows, 2));
    }

    /** A summary metric, with its JSON key and its name in the text report. */
    private record Measure(String key, String name, double value) {}

    private static List<Measure> measures(Evaluation evaluation) {
        List<Measure> measures = new ArrayList<>();
        measures.add(new Measure("balancedAccuracy", "balanced accuracy", evaluation.balancedAccuracy()));
        measures.add(new Measure("macroF1", "macro F1", evaluation.macroF1()));
        evaluation.auc().ifPresent(auc -> measures.add(new Measure("auc", "AUC", auc)));
        evaluation.logLoss().ifPresent(loss -> measures.add(new Measure("logLoss", "log loss", loss)));
        return measures;
    }

    private static List<String> withHeading(String heading, List<?> cells) {
        return Stream.concat(Stream.of(heading), cells.stream().map(Object::toString))
                .toList();
    }

    /** Returns the row of the confusion matrix for one true class. */
    private static List<Long> confusion(Evaluation evaluation, int actual) {
        return IntStream.range(0, evaluation.classes().size())
                .mapToObj(predicted -> evaluation.confusion(actual, predicted))
                .toList();
    }

    private static Json json(Evaluation evaluation) {
        int classes = evaluation.classes().size();
        List<Json> perClass = new ArrayList<>();
        for (int c = 0; c < classes; c++) {
            Json entry = new Json()
                    .put("class", evaluation.classes().get(c))
                    .put("rows", evaluation.support(c))
                    .put("precision", evaluation.precision(c))
                    .put("recall", evaluation.recall(c))
                    .put("f1", evaluation.f1(c));
            evaluation.averagePrecision(c).ifPresent(value -> entry.put("averagePrecision", value));
            perClass.add(entry);
        }
        Json json = Json.accuracy(evaluation.correct(), evaluation.rows());
        measures(evaluation).forEach(measure -> json.put(measure.key(), measure.value()));
        evaluation.averagePrecision().ifPresent(value -> json.put("averagePrecision", value)
                .put("averagePrecisionClass", evaluation.classes().get(1)));
        List<Json> choices = Thresholds.choices(evaluation).stream()
                .map(Thresholds.Choice::json)
                .toList();
        if (!choices.isEmpty()) {
            json.put("thresholds", choices);
        }
        return json.put("loss", evaluation.loss())
                .put("classes", evaluation.classes())
                .put("confusion", Json.lazily(classes, c -> confusion(evaluation, c)))
                .put("perClass", perClass)
                .put("unseenLabels", evaluation.unseenLabels());
    }
}
