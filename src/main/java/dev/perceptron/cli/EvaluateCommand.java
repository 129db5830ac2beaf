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

/** {@code evaluate}, in bounded memory. */
final class EvaluateCommand implements Command {
    /** A wider confusion matrix is of no use on a screen. */
    private static final int CLASSES_IN_MATRIX = 30;

    /** With more classes, the most confused pairs are listed. */
    private static final int FEW_CLASSES = 12;

    private static final int PAIRS_SHOWN = 10;

    /** Average precisions take a sort of every row's score for every class. */
    private static final int MOST_RANKED_CLASSES = 500;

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
                .evaluateAndReport(job.model(), job.model().planes() <= MOST_RANKED_CLASSES);
        Baseline.note(job.model(), evaluation, "row", console);
        if (picture != null) {
            EvaluationCharts.figure(evaluation).save(picture);
        }
        if (arguments.has(Flag.JSON.name())) {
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
        measures(evaluation)
                .forEach(measure -> summary.add(
                        List.of(measure.name(), Text.fixed(measure.value().orElseThrow(), 4))));
        console.println(Text.table(summary, 1));
        List<List<String>> scores = new ArrayList<>();
        scores.add(List.of("class", "rows", "precision", "recall", "F1", "average precision"));
        for (int c = 0; c < classes.size(); c++) {
            scores.add(List.of(
                    classes.get(c),
                    Long.toString(evaluation.support(c)),
                    Text.fixed(evaluation.precision(c), 4),
                    Text.fixed(evaluation.recall(c), 4),
                    Text.fixed(evaluation.f1(c), 4),
                    evaluation.averagePrecision(c).stream()
                            .mapToObj(value -> Text.fixed(value, 4))
                            .findFirst()
                            .orElse("-")));
        }
        console.print(Text.table(scores, 1));
        printChoices(Thresholds.choices(evaluation), console);
        if (classes.size() > FEW_CLASSES) {
            printPairs(evaluation, console);
        }
        if (classes.size() > CLASSES_IN_MATRIX) {
            console.println("\n--json gives the confusion matrix of these " + classes.size() + " classes.");
            return;
        }
        List<List<String>> matrix = new ArrayList<>();
        matrix.add(headed("true \\ predicted", classes));
        for (int c = 0; c < classes.size(); c++) {
            matrix.add(headed(
                    classes.get(c),
                    confusion(evaluation, c).stream().map(Object::toString).toList()));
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

    private record Measure(String key, String name, OptionalDouble value) {}

    private static List<Measure> measures(Evaluation evaluation) {
        return Stream.of(
                        new Measure(
                                "balancedAccuracy",
                                "balanced accuracy",
                                OptionalDouble.of(evaluation.balancedAccuracy())),
                        new Measure("macroF1", "macro F1", OptionalDouble.of(evaluation.macroF1())),
                        new Measure("auc", "AUC", evaluation.auc()),
                        new Measure("logLoss", "log loss", evaluation.logLoss()))
                .filter(measure -> measure.value().isPresent())
                .toList();
    }

    private static List<String> headed(String heading, List<String> cells) {
        List<String> row = new ArrayList<>(List.of(heading));
        row.addAll(cells);
        return row;
    }

    private static List<Long> confusion(Evaluation evaluation, int actual) {
        return IntStream.range(0, evaluation.classes().size())
                .mapToObj(predicted -> evaluation.confusion(actual, predicted))
                .toList();
    }

    private static Json json(Evaluation evaluation) {
        int classes = evaluation.classes().size();
        List<Json> perClass = new ArrayList<>();
        for (int c = 0; c < classes; c++) {
            Json own = new Json()
                    .put("class", evaluation.classes().get(c))
                    .put("rows", evaluation.support(c))
                    .put("precision", evaluation.precision(c))
                    .put("recall", evaluation.recall(c))
                    .put("f1", evaluation.f1(c));
            evaluation.averagePrecision(c).ifPresent(value -> own.put("averagePrecision", value));
            perClass.add(own);
        }
        Json json = Json.accuracy(evaluation.correct(), evaluation.rows());
        measures(evaluation)
                .forEach(measure -> json.put(measure.key(), measure.value().orElseThrow()));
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
