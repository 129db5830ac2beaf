package dev.perceptron.cli;

import dev.perceptron.learn.Evaluation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** {@code evaluate}, in bounded memory. */
final class EvaluateCommand implements Command {
    /** A wider confusion matrix is of no use on a screen. */
    private static final int CLASSES_IN_MATRIX = 30;

    @Override
    public List<Flag> flags() {
        return Flag.withDataAndOptions(false, Flag.JSON);
    }

    @Override
    public List<String> examples() {
        return List.of("evaluate model.json test.csv", "evaluate digits.json mnist:test --json");
    }

    @Override
    public void run(Arguments arguments, Console console) throws IOException {
        ModelOnData job = ModelOnData.open(arguments, console);
        Evaluation evaluation =
                TestData.streamed(job.file(), job.how(), console).evaluateAndReport(job.model());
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
        List<List<String>> scores = new ArrayList<>();
        scores.add(List.of("class", "rows", "precision", "recall", "F1"));
        for (int c = 0; c < classes.size(); c++) {
            scores.add(List.of(
                    classes.get(c),
                    Long.toString(evaluation.support(c)),
                    Text.fixed(evaluation.precision(c), 4),
                    Text.fixed(evaluation.recall(c), 4),
                    Text.fixed(evaluation.f1(c), 4)));
        }
        console.print(Text.table(scores, 1));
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
            perClass.add(new Json()
                    .put("class", evaluation.classes().get(c))
                    .put("rows", evaluation.support(c))
                    .put("precision", evaluation.precision(c))
                    .put("recall", evaluation.recall(c))
                    .put("f1", evaluation.f1(c)));
        }
        return Json.accuracy(evaluation.correct(), evaluation.rows())
                .put("loss", evaluation.loss())
                .put("classes", evaluation.classes())
                .put("confusion", Json.lazily(classes, c -> confusion(evaluation, c)))
                .put("perClass", perClass)
                .put("unseenLabels", evaluation.unseenLabels());
    }
}
