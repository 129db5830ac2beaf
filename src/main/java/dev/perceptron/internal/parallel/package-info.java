/** Shares tasks and scratch objects among threads. */
package dev.perceptron.internal.parallel;
