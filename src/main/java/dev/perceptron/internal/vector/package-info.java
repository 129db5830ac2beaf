/** The inner loops, scalar and vector. No other package imports {@code jdk.incubator.vector}. */
package dev.perceptron.internal.vector;
