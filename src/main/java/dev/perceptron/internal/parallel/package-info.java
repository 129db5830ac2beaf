/** Sharing work, and working space, among threads. */
package dev.perceptron.internal.parallel;
