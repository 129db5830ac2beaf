/** Rows in memory and on disk: their layouts, their order in an epoch, and the statistics of their columns. */
package dev.perceptron.internal.rows;
