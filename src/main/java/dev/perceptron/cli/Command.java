package dev.perceptron.cli;

import dev.perceptron.learn.OptionException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The commands, each with its operands, its summary and example calls. A command's class is loaded only when its flags
 * are needed or it runs, so that starting one command does not load the libraries of the others.
 */
@SuppressWarnings("ImmutableEnumChecker") // The list of examples is unmodifiable.
enum Command {
    TRAIN(
            "DATA",
            "train a model",
            "train flowers.csv --label species -o model.json",
            "train mnist:train --test mnist:test --kernel rbf",
            "train huge.csv.gz --stream -o model.json",
            "train more.csv --from model.json -o model.json"),
    EVALUATE(
            "MODEL DATA",
            "compare a model's predictions with the labels",
            "evaluate model.json test.csv",
            "evaluate digits.json mnist:test --json",
            "evaluate model.json test.csv --threshold fraud=0.05"),
    PREDICT(
            "MODEL DATA",
            "write one line with the class for each row",
            "predict model.json new.csv",
            "predict model.json test.csv --keep id -o submission.csv",
            "predict model.json - --scores < new.csv > answers.csv"),
    INSPECT(
            "MODEL",
            "show how a model was trained, and its strongest features",
            "inspect model.json --top 5",
            "inspect model.json --json"),
    TUNE(
            "DATA",
            "cross-validate, over a grid of options if one is given",
            "tune data.csv",
            "tune data.csv --grid l2=0,0.001 --grid seed=1,2 -o model.json"),
    PLOT(
            "MODEL [DATA]",
            "draw a model",
            "plot model.json points.csv -o regions.svg",
            "plot digits.json -o weights.png"),
    EXPORT("MODEL", "write a linear model as ONNX", "export model.json -o model.onnx");

    final String operands;
    final String summary;
    final List<String> examples;

    Command(String operands, String summary, String... examples) {
        this.operands = operands;
        this.summary = summary;
        this.examples = List.of(examples);
    }

    static Command of(String word) {
        for (Command command : values()) {
            if (command.word().equals(word)) {
                return command;
            }
        }
        throw new OptionException("there is no command '" + word + "'"
                + Typos.suggestion(word, Stream.of(values()).map(Command::word).toList())
                + "; use train, evaluate, predict, inspect, tune, plot, export or --help");
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    List<Flag> flags() {
        return switch (this) {
            case TRAIN -> TrainCommand.FLAGS;
            case EVALUATE -> EvaluateCommand.FLAGS;
            case PREDICT -> PredictCommand.FLAGS;
            case INSPECT -> InspectCommand.FLAGS;
            case TUNE -> TuneCommand.FLAGS;
            case PLOT -> PlotCommand.FLAGS;
            case EXPORT -> ExportCommand.FLAGS;
        };
    }

    /** Parses the words that follow the command's name. */
    Arguments parse(List<String> words) {
        return new Arguments(word(), operands, flags(), words);
    }

    void run(Arguments arguments, Console console) throws IOException {
        switch (this) {
            case TRAIN -> new TrainCommand(arguments, console).run();
            case EVALUATE -> EvaluateCommand.run(arguments, console);
            case PREDICT -> PredictCommand.run(arguments, console);
            case INSPECT -> InspectCommand.run(arguments, console);
            case TUNE -> TuneCommand.run(arguments, console);
            case PLOT -> PlotCommand.run(arguments, console);
            case EXPORT -> ExportCommand.run(arguments, console);
        }
    }
}
