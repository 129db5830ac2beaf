/** Reads each released version of the model format, and writes the newest. */
package dev.perceptron.internal.model.file;
