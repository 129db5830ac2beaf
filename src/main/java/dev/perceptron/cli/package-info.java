/** The command line: parses, calls the library, and prints. It holds no learning logic. */
package dev.perceptron.cli;
