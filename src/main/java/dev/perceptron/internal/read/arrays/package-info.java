/** Reads binary arrays. */
package dev.perceptron.internal.read.arrays;
