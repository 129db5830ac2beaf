/** Training, from labelled rows to a model: whole fits, cross-validation, calibration, and row-by-row learning. */
package dev.perceptron.internal.train;
