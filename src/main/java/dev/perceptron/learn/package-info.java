/**
 * Options, rules, models and their evaluation. A {@link dev.perceptron.learn.Trainer} turns a data set into an
 * immutable {@link dev.perceptron.learn.Model}. Nothing here prints or exits.
 */
package dev.perceptron.learn;
