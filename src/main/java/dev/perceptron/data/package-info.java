/** Data sets: rows, their labels, and what their columns mean. */
package dev.perceptron.data;
