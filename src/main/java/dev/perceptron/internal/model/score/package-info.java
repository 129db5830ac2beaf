/** Weights and support vectors, and their scores: fast estimates, their error bounds, and the defined sum. */
package dev.perceptron.internal.model.score;
