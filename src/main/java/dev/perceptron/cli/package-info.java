/** The command line, which parses arguments, calls the library and prints results. It holds no learning logic. */
package dev.perceptron.cli;
