/** Reads tables. */
package dev.perceptron.internal.csv;
