/** Reads tables. */
package dev.perceptron.internal.read.csv;
