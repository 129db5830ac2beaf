package dev.perceptron.cli;

import dev.perceptron.data.Data;
import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Evaluation;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.Training;
import java.util.Optional;
import java.util.stream.IntStream;

/** Warns when a model is no better than the majority-class baseline, which always predicts the commonest class. */
final class Baseline {
    private Baseline() {}

    /**
     * Prints a warning if the model predicts one class for every row, or is no more accurate than the baseline. Prints
     * nothing if all rows have the same true class.
     *
     * @param rowName what the warning calls a row, such as "held-out row"
     * @return the predicted class, if the warning was that only one is predicted
     */
    static Optional<String> note(Model model, Evaluation evaluation, String rowName, Console console) {
        int classes = evaluation.classes().size();
        long trueClasses = IntStream.range(0, classes)
                .filter(c -> evaluation.support(c) > 0)
                .count();
        long commonest =
                IntStream.range(0, classes).mapToLong(evaluation::support).max().orElse(0);
        int[] predictedClasses = IntStream.range(0, classes)
                .filter(c -> evaluation.predictions(c) > 0)
                .toArray();
        if (trueClasses > 1 && predictedClasses.length == 1) {
            console.note("the model gives every " + rowName + " one class, "
                    + evaluation.classes().get(predictedClasses[0]) + advice(model));
            return Optional.of(evaluation.classes().get(predictedClasses[0]));
        } else if (trueClasses > 1
                && evaluation.correct() <= commonest
                && !(tradesAccuracy(model) && evaluation.balancedAccuracy() * (double) trueClasses > 1)) {
            noteCommonest(model, commonest, evaluation.rows(), rowName, console);
        }
        return Optional.empty();
    }

    /**
     * Does the same for the training rows. They are evaluated again only if the model fails to beat the baseline and
     * they are in memory; streamed rows are judged by the counts in {@code training}.
     */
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

    private static void noteCommonest(Model model, long commonest, long rows, String rowName, Console console) {
        console.note("the model does no better than giving every " + rowName + " the commonest class, which gets "
                + Text.percent((double) commonest / (double) rows) + advice(model));
    }

    /**
     * Returns whether the model has class weights or a threshold. Both give up accuracy on purpose, so such a model
     * also passes if its balanced accuracy is above chance.
     */
    private static boolean tradesAccuracy(Model model) {
        return model.options().isOn(Option.CLASS_WEIGHT)
                || model.calibration()
                        .filter(calibration -> calibration.threshold() >= 0)
                        .isPresent();
    }

    private static String advice(Model model) {
        if (model.calibration().filter(calibration -> calibration.slope() == 0).isPresent()) {
            return "; calibration found that its scores tell nothing about unseen rows, so train on more rows or without --calibrate";
        }
        return "; try "
                + (model.options().isOn(Option.CLASS_WEIGHT) ? "" : "--class-weight balanced or ")
                + "a --threshold for a rare class, "
                + (model.options().isOn(Option.KERNEL) ? "" : "--kernel rbf for a curved boundary, ")
                + "or more telling columns";
    }
}
