/** From a raw cell to a feature: numbers, labels, categories, and all of scaling. */
package dev.perceptron.internal.features;
