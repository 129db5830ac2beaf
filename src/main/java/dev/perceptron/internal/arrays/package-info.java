/** Reads binary arrays. */
package dev.perceptron.internal.arrays;
