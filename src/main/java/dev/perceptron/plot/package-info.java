/** The command line's pictures, drawn with XChart. Not in the library jar. */
package dev.perceptron.plot;
