/** A trained model, and the way from raw rows to its scores. */
package dev.perceptron.internal.predict;
