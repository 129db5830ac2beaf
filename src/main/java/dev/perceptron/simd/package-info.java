/**
 * Dot, axpy and their relatives, scalar and vector. {@link dev.perceptron.simd.Simd} is the way in. No other package
 * imports {@code jdk.incubator.vector}.
 */
package dev.perceptron.simd;
