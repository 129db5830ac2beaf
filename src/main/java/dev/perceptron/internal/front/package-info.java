/** Connects the exported classes to the internal objects inside them. */
package dev.perceptron.internal.front;
