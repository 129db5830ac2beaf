package dev.perceptron.learn;

/**
 * One update of the weights, as passed to a {@link Trainer#onUpdate} listener.
 *
 * @param epoch the number of the epoch, from 1
 * @param row the index in the data set of the row that caused the update, from 0
 * @param model the weights just after the update; under the averaged rule too, these are not averaged
 */
public record Update(int epoch, int row, Model model) {}
