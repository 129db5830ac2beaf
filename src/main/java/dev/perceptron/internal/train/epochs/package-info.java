/** The learning rules, and the kinds of epoch that apply them: on weights, and in the dual form. */
package dev.perceptron.internal.train.epochs;
