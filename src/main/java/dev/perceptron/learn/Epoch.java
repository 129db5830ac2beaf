package dev.perceptron.learn;

import java.util.OptionalDouble;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/**
 * What a listener hears after each epoch. The two suppliers cost nothing unless called, which must be before the
 * listener returns.
 *
 * @param number the epoch, from 1
 * @param limit the most epochs that the run will make
 * @param mistakes the updates made; under one-versus-rest, summed over the classes
 * @param validationAccuracy the share of the hold-out that is right, if there is one
 * @param trainingAccuracy measures the share of the training rows that is right
 * @param model copies the model as it stands
 */
public record Epoch(
        int number,
        int limit,
        long mistakes,
        OptionalDouble validationAccuracy,
        DoubleSupplier trainingAccuracy,
        Supplier<Model> model) {}
