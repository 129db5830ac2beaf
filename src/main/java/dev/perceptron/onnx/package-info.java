/** Writes linear models as ONNX, for the command line. */
package dev.perceptron.onnx;
