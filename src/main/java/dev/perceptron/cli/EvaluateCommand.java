package dev.perceptron.cli;

import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Evaluation;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import dev.perceptron.plot.EvaluationCharts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** The {@code evaluate} command: compares a model's predictions with the labels. It reads the data in batches. */
final class EvaluateCommand {
    /** With more classes than this, the confusion matrix is too wide for a screen and is not printed. */
    private static final int MAX_CLASSES_IN_MATRIX = 30;

    /** With more classes than this, the most confused pairs are listed. */
    private static final int FEW_CLASSES = 12;

    private static final int PAIRS_SHOWN = 10;

    /** With more classes than this, average precision is skipped: it sorts all rows' scores once per class. */
    private static final int MAX_RANKED_CLASSES = 500;

    static final List<Flag> FLAGS = Flag.withDataAndOptions(
            false,
            Flag.THRESHOLD,
            new Flag(
                    "plot",
                    "FILE",
                    "draw the confusion matrix, the precision-recall and ROC curves and the calibration, to .png or .svg"),
            Flag.JSON);

    private EvaluateCommand() {}

    static void run(Arguments arguments, Console console) throws IOException {
        Options speedOptions = arguments.speedOptions();
        CommandFiles files = new CommandFiles(arguments, console);
        DataFile file = files.data(arguments.operands().get(1));
        Model model = Thresholds.apply(
                arguments, ModelFile.load(files.input(arguments.operands().get(0))));
        FastPath fastPath = new FastPath(speedOptions);
        Path picture = files.picture("plot");
        file.checkReadable();
        boolean withCurves = model.planes() <= MAX_RANKED_CLASSES;
        Evaluation evaluation = new TestData(file, speedOptions, console).evaluateAndReport(model, withCurves);
        Baseline.note(model, evaluation, "row", console);
        if (picture != null) {
            EvaluationCharts.figure(evaluation).save(picture);
        }
        if (arguments.has(Flag.JSON)) {
            json(evaluation).print(console);
        } else {
            print(evaluation, console);
        }
        fastPath.report(console);
    }

    private static void print(Evaluation evaluation, Console console) {
        List<String> classes = evaluation.classes();
        console.println("accuracy  " + Text.accuracy(evaluation.correct(), evaluation.rows()));
        console.println("loss      " + Text.brief(evaluation.loss()) + "\n");
        console.print(measures(evaluation) + "\n" + perClass(evaluation));
        printChoices(Thresholds.choices(evaluation), console);
        if (classes.size() > FEW_CLASSES) {
            printPairs(evaluation, console);
        }
        if (classes.size() > MAX_CLASSES_IN_MATRIX) {
            console.println("\n--json gives the confusion matrix of these " + classes.size() + " classes.");
            return;
        }
        Table matrix = new Table(1).headedRow("true \\ predicted", classes);
        for (int c = 0; c < classes.size(); c++) {
            matrix.headedRow(classes.get(c), confusion(evaluation, c));
        }
        console.print("\n" + matrix);
    }

    private static Table measures(Evaluation evaluation) {
        Table table = new Table(1);
        table.row("balanced accuracy", Text.fixed(evaluation.balancedAccuracy(), 4));
        table.row("macro F1", Text.fixed(evaluation.macroF1(), 4));
        evaluation.auc().ifPresent(auc -> table.row("AUC", Text.fixed(auc, 4)));
        evaluation.logLoss().ifPresent(loss -> table.row("log loss", Text.fixed(loss, 4)));
        return table;
    }

    private static Table perClass(Evaluation evaluation) {
        Table table = new Table(1).row("class", "rows", "precision", "recall", "F1", "average precision");
        for (int c = 0; c < evaluation.classes().size(); c++) {
            OptionalDouble averagePrecision = evaluation.averagePrecision(c);
            table.row(
                    evaluation.classes().get(c),
                    evaluation.support(c),
                    Text.fixed(evaluation.precision(c), 4),
                    Text.fixed(evaluation.recall(c), 4),
                    Text.fixed(evaluation.f1(c), 4),
                    averagePrecision.isPresent() ? Text.fixed(averagePrecision.getAsDouble(), 4) : "-");
        }
        return table;
    }

    private static void printChoices(List<Thresholds.Choice> choices, Console console) {
        Table table = new Table(1).row("--threshold", "precision", "recall");
        for (Thresholds.Choice choice : choices) {
            String setting = choice.name() + "=" + Text.brief(choice.threshold());
            table.row(setting, Text.fixed(choice.precision(), 4), Text.fixed(choice.recall(), 4));
        }
        console.print(choices.isEmpty() ? "" : "\n" + table);
    }

    private static void printPairs(Evaluation evaluation, Console console) {
        List<String> classes = evaluation.classes();
        List<Evaluation.Confusion> pairs = evaluation.mostConfused(PAIRS_SHOWN);
        Table table = new Table(2).row("most confused", "predicted as", "rows");
        pairs.forEach(pair -> table.row(classes.get(pair.actual()), classes.get(pair.predicted()), pair.rows()));
        console.print(pairs.isEmpty() ? "" : "\n" + table);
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
        Json json = Json.accuracy(evaluation.correct(), evaluation.rows())
                .put("balancedAccuracy", evaluation.balancedAccuracy())
                .put("macroF1", evaluation.macroF1());
        evaluation.auc().ifPresent(auc -> json.put("auc", auc));
        evaluation.logLoss().ifPresent(loss -> json.put("logLoss", loss));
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
