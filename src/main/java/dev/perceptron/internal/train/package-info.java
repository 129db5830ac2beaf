/** From labelled rows to a model: the one path of a fit, folds, calibration, and learning row by row. */
package dev.perceptron.internal.train;
