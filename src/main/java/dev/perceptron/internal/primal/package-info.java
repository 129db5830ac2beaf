/** The kinds of epoch that train weights. */
package dev.perceptron.internal.primal;
