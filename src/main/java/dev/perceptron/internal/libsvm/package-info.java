/** Reads LIBSVM files. */
package dev.perceptron.internal.libsvm;
