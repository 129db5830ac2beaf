/** A trained model, its settings, prediction from unscaled rows, and measures of the predictions. */
package dev.perceptron.internal.model;
