package dev.perceptron.cli;

import dev.perceptron.data.Data;
import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Evaluation;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.Training;
import java.util.Optional;
import java.util.stream.IntStream;

/** Tells the user when a model is no better than guessing. */
final class Baseline {
    private Baseline() {}

    /** Notes that a model gives all of some {@code rows} one class, or does no better than their commonest class. Rows of one class show neither. Returns the one class, if that is what was noted. */
    static Optional<String> note(Model model, Evaluation evaluation, String rows, Console console) {
        int classes = evaluation.classes().size();
        long present = IntStream.range(0, classes)
                .filter(c -> evaluation.support(c) > 0)
                .count();
        long commonest =
                IntStream.range(0, classes).mapToLong(evaluation::support).max().orElse(0);
        int[] given = IntStream.range(0, classes)
                .filter(c -> evaluation.predictions(c) > 0)
                .toArray();
        if (present > 1 && given.length == 1) {
            console.note("the model gives every " + rows + " one class, "
                    + evaluation.classes().get(given[0]) + advice(model));
            return Optional.of(evaluation.classes().get(given[0]));
        } else if (present > 1
                && evaluation.correct() <= commonest
                && !(tradesAccuracy(model) && evaluation.balancedAccuracy() * (double) present > 1)) {
            noteCommonest(model, commonest, evaluation.rows(), rows, console);
        }
        return Optional.empty();
    }
    /** Does the same for training rows, which are evaluated only if the counts leave a doubt. */
    static Optional<String> note(Training training, Data data, Console console) {
        Model model = training.model();
        if (training.correct() > training.commonest()) {
            return Optional.empty();
        } else if (data instanceof Dataset rows) {
            return note(model, model.evaluate(rows), "training row", console);
        } else if (!tradesAccuracy(model) && training.commonest() < training.rows()) {
            noteCommonest(model, training.commonest(), training.rows(), "training row", console);
        }
        return Optional.empty();
    }

    private static void noteCommonest(Model model, long commonest, long all, String rows, Console console) {
        console.note("the model does no better than giving every " + rows + " the commonest class, which gets "
                + Text.percent((double) commonest / (double) all) + advice(model));
    }

    /** Class weights and thresholds give up accuracy on purpose, so such a model is judged by its balanced accuracy. */
    private static boolean tradesAccuracy(Model model) {
        return model.options().isOn(Option.CLASS_WEIGHT)
                || model.calibration().filter(own -> own.threshold() >= 0).isPresent();
    }

    private static String advice(Model model) {
        if (model.calibration().filter(own -> own.slope() == 0).isPresent()) {
            return "; calibration found that its scores tell nothing about unseen rows, so train on more rows or without --calibrate";
        }
        return "; try "
                + (model.options().isOn(Option.CLASS_WEIGHT) ? "" : "--class-weight balanced or ")
                + "a --threshold for a rare class, "
                + (model.options().isOn(Option.KERNEL) ? "" : "--kernel rbf for a curved boundary, ")
                + "or more telling columns";
    }
}
