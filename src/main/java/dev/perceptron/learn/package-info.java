/**
 * Training, models and their evaluation. A {@link dev.perceptron.learn.Trainer} turns a data set into an immutable
 * {@link dev.perceptron.learn.Model}. Nothing in this package prints or exits the JVM.
 */
package dev.perceptron.learn;
