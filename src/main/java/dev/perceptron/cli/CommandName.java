package dev.perceptron.cli;

import dev.perceptron.learn.OptionException;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The name, operands and summary of each command. A command's class is loaded only by {@link #create}, so that starting
 * one command does not load the libraries of the others.
 */
enum CommandName {
    TRAIN("DATA", "train a model"),
    EVALUATE("MODEL DATA", "compare a model's predictions with the labels"),
    PREDICT("MODEL DATA", "write one line with the class for each row"),
    INSPECT("MODEL", "show how a model was trained, and its strongest features"),
    TUNE("DATA", "cross-validate, over a grid of options if one is given"),
    PLOT("MODEL [DATA]", "draw a model"),
    EXPORT("MODEL", "write a linear model as ONNX");

    final String operands;
    final String summary;

    CommandName(String operands, String summary) {
        this.operands = operands;
        this.summary = summary;
    }

    static CommandName of(String word) {
        for (CommandName name : values()) {
            if (name.word().equals(word)) {
                return name;
            }
        }
        throw new OptionException("there is no command '" + word + "'"
                + Typos.suggestion(
                        word, Stream.of(values()).map(CommandName::word).toList())
                + "; use train, evaluate, predict, inspect, tune, plot, export or --help");
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    Command create() {
        return switch (this) {
            case TRAIN -> new TrainCommand();
            case EVALUATE -> new EvaluateCommand();
            case PREDICT -> new PredictCommand();
            case INSPECT -> new InspectCommand();
            case TUNE -> new TuneCommand();
            case PLOT -> new PlotCommand();
            case EXPORT -> new ExportCommand();
        };
    }
}
