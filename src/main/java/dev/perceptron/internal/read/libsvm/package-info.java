/** Reads LIBSVM files. */
package dev.perceptron.internal.read.libsvm;
