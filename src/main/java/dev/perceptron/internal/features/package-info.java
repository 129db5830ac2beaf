/** Turns raw cells into features: parses numbers and dates, encodes labels and text, and scales columns. */
package dev.perceptron.internal.features;
