/** The learning rules, and the epochs that apply them in the primal and the dual form. */
package dev.perceptron.internal.train.epochs;
