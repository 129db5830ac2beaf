/** A trained model with its settings, and the way from raw rows to its scores. */
package dev.perceptron.internal.model;
