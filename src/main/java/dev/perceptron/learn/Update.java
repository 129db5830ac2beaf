package dev.perceptron.learn;

/**
 * One step of an online rule, for following it by hand.
 *
 * @param epoch the epoch, from 1
 * @param row the row of the data set that was wrong, from 0
 * @param model the weights just after the update, not their mean
 */
public record Update(int epoch, int row, Model model) {}
