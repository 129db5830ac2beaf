package dev.perceptron.learn;

import java.util.OptionalDouble;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/**
 * The state of training after one epoch, as passed to a {@link Trainer#onEpoch} listener. The two suppliers do their
 * work only when called, and may be called only until the listener returns.
 *
 * @param number the number of the epoch, from 1
 * @param limit the maximum number of epochs
 * @param mistakes the number of updates in this epoch; under one-versus-rest, summed over the classes
 * @param validationAccuracy the accuracy on the validation rows, if any were held out
 * @param trainingAccuracy computes the accuracy on the training rows
 * @param model returns a copy of the current model
 */
public record Epoch(
        int number,
        int limit,
        long mistakes,
        OptionalDouble validationAccuracy,
        DoubleSupplier trainingAccuracy,
        Supplier<Model> model) {}
