/** Settings, the learning rules, the epoch loop, row order and splits. */
package dev.perceptron.internal.train;
