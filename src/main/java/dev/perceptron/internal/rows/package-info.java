/** The layouts of rows in memory, and the stores that hold rows on their way from a file. */
package dev.perceptron.internal.rows;
