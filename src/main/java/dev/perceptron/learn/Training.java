package dev.perceptron.learn;

import java.util.List;
import java.util.Optional;

/**
 * The result of {@link Trainer#run}: a model, and statistics about its training.
 *
 * @param model the trained model
 * @param mistakes the number of updates in each epoch; under one-versus-rest, summed over the classes
 * @param rows the number of training rows, without validation rows and rows of weight 0
 * @param correct the number of training rows that the model classifies correctly
 * @param validation the model's evaluation on the validation rows, if any were held out
 * @param path a description of the backend, layout and threads that were used
 * @param drifted whether resumed training detected drift in the rows, and restarted the averaging of the weights
 * @param commonest the number of training rows in the largest class, which is the majority-class baseline for
 *     {@code correct}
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
    /** Creates a result with {@code drifted} false and {@code commonest} 0. */
    public Training(
            Model model, List<Long> mistakes, int rows, int correct, Optional<Evaluation> validation, String path) {
        this(model, mistakes, rows, correct, validation, path, false, 0);
    }

    /** Returns why training ended. */
    public StopReason stopReason() {
        return model.history().stopReason();
    }
}
