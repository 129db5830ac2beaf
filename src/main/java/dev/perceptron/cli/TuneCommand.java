package dev.perceptron.cli;

import dev.perceptron.data.Dataset;
import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Metric;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Trainer;
import dev.perceptron.learn.Tuner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The {@code tune} command: cross-validates every combination of a grid of options, and can save the best model. */
final class TuneCommand {
    private static final int DEFAULT_FOLDS = 5;
    private static final String METRICS =
            "accuracy, balanced-accuracy, f1=CLASS, average-precision=CLASS, auc or log-loss";

    static final List<Flag> FLAGS = Flag.withDataAndOptions(
            true,
            new Flag("folds", "N", "the number of folds (default: " + DEFAULT_FOLDS + ")"),
            new Flag("grid", "OPTION=A,B,...", "values of a training option to try; repeat it for more options"),
            new Flag("metric", "NAME", "what the best trial is best at: " + METRICS + " (default: accuracy)"),
            Flag.CALIBRATE,
            new Flag(Flag.OUTPUT, "MODEL", "save the best, trained again on all rows"),
            Flag.JSON);

    private TuneCommand() {}

    static void run(Arguments arguments, Console console) throws IOException {
        Options base = arguments.options(Options.defaults());
        int folds = arguments.count("folds", DEFAULT_FOLDS);
        String[] metricAndClass = Objects.requireNonNullElse(arguments.value("metric"), "accuracy")
                .split("=", 2);
        Metric metric = metric(metricAndClass[0]);
        boolean calibrates = arguments.has(Flag.CALIBRATE) || metric == Metric.LOG_LOSS;
        Tuner tuner = calibrates ? new Tuner(base, folds).calibrating() : new Tuner(base, folds);
        tuner = metricAndClass.length == 1 ? tuner.by(metric) : tuner.by(metric, metricAndClass[1]);
        for (String axis : arguments.all("grid")) {
            String[] parts = axis.split("=", 2);
            if (parts.length < 2 || arguments.has(parts[0])) {
                throw new OptionException(
                        "--grid takes OPTION=A,B,... for an option that is not given by itself, not '" + axis + "'");
            }
            tuner = tuner.over(Option.named(parts[0]), parts[1].split(",", -1));
        }
        long totalFolds = (long) tuner.trials().size() * folds;
        CommandFiles files = new CommandFiles(arguments, console);
        DataFile file = files.data(arguments.operands().get(0));
        Path output = files.output(Flag.OUTPUT, FileKind.MODEL);
        FastPath fastPath = new FastPath(base);
        Dataset data = file.read();
        console.notes(data.notes());
        Tuner.Result result = tuner.run(data, done -> {
            if (console.wantsProgress()) {
                console.progress(done + " of " + totalFolds + " folds trained");
            }
        });
        if (arguments.has(Flag.JSON)) {
            Json json = new Json().put("metric", metric.key());
            result.measured().ifPresent(name -> json.put("class", name));
            json.put("trials", result.trials().stream().map(TuneCommand::json).toList())
                    .put("best", json(result.best()))
                    .print(console);
        } else {
            print(result, metric, console);
        }
        console.flush();
        if (output != null) {
            Trainer trainer = new Trainer(result.best().options());
            ModelFile.save((calibrates ? trainer.calibrating() : trainer).train(data), output);
            console.note("saved " + output + ", trained on all rows");
        }
        fastPath.report(console);
    }

    private static Metric metric(String key) {
        return Stream.of(Metric.values())
                .filter(metric -> metric.key().equals(key))
                .findFirst()
                .orElseThrow(() -> new OptionException("--metric must be " + METRICS + ", not '" + key + "'"));
    }

    private static Json json(Tuner.Trial trial) {
        return new Json()
                .put("options", trial.varied())
                .put("accuracy", trial.accuracy())
                .put("score", trial.score())
                .put("spread", trial.spread())
                .put("folds", trial.folds());
    }

    private static void print(Tuner.Result result, Metric metric, Console console) {
        // Accuracy has a column already, so only another metric adds one.
        int columns = metric == Metric.ACCURACY ? 2 : 3;
        String metricName =
                metric.key() + result.measured().map(name -> "=" + name).orElse("");
        Table table = new Table(1)
                .headedRow("options", List.of("accuracy", "spread", metricName).subList(0, columns));
        for (Tuner.Trial trial : result.trials()) {
            List<String> cells =
                    List.of(Text.percent(trial.accuracy()), Text.percent(trial.spread()), Text.fixed(trial.score(), 4));
            table.headedRow(describe(trial), cells.subList(0, columns));
        }
        console.print(table.toString());
        if (result.trials().size() > 1) {
            console.println("\nbest: " + describe(result.best()));
        }
    }

    private static String describe(Tuner.Trial trial) {
        StringJoiner words = new StringJoiner(" ").setEmptyValue("as given");
        trial.varied().forEach((key, value) -> words.add(key + "=" + value));
        return words.toString();
    }
}
