/** What the readers of all formats share: opening a file, parsing it in chunks, options, notes and errors. */
package dev.perceptron.internal.read;
