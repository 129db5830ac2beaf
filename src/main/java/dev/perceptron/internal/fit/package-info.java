/** Whole training runs: on a data set, on the folds of one, and row by row. */
package dev.perceptron.internal.fit;
