/** From bytes to cells. This package has what the readers share: opening a file, the user's hints, notes and errors. */
package dev.perceptron.internal.read;
