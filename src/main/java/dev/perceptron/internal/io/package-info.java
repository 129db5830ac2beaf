/** What the readers share: opening a file, the user's hints, notes and errors. */
package dev.perceptron.internal.io;
