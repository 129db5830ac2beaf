/** CSV, LIBSVM and IDX in, through {@link dev.perceptron.files.DataFile}; models in and out, through {@link dev.perceptron.files.ModelFile}. */
package dev.perceptron.files;
