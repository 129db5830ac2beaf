/**
 * Reading and writing files. {@link dev.perceptron.files.DataFile} reads data sets, and
 * {@link dev.perceptron.files.ModelFile} saves and loads models.
 */
package dev.perceptron.files;
