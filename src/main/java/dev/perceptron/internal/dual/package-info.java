/** The epoch that trains coefficients of rows, with a kernel. */
package dev.perceptron.internal.dual;
