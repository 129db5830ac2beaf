/** Dot and axpy for any program, through {@link dev.perceptron.simd.Simd}, and the choice of backend. */
package dev.perceptron.simd;
