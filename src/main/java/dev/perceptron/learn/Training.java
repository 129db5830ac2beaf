package dev.perceptron.learn;

import java.util.List;
import java.util.Optional;

/**
 * The outcome of a training run.
 *
 * @param model the model
 * @param mistakes the updates made in each epoch; under one-versus-rest, summed over the classes
 * @param rows the rows trained on, which leaves out a hold-out and rows of weight 0
 * @param correct how many of those the model gets right
 * @param validation how the model does on the hold-out, if there is one
 * @param path the loops, the layout and the threads that did the work
 * @param drifted whether a model that went on training found that the rows had drifted, and started its mean anew
 * @param commonest how many of the rows the commonest class has, which is what guessing gets right
 */
public record Training(
        Model model,
        List<Long> mistakes,
        int rows,
        int correct,
        Optional<Evaluation> validation,
        String path,
        boolean drifted,
        int commonest) {
    /** Describes a run without drift, whose classes were not counted. */
    public Training(
            Model model, List<Long> mistakes, int rows, int correct, Optional<Evaluation> validation, String path) {
        this(model, mistakes, rows, correct, validation, path, false, 0);
    }

    /** Returns why training ended. */
    public StopReason stopReason() {
        return model.history().stopReason();
    }
}
