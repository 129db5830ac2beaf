/** The perceptron as a Spark ML classifier. Start at {@link dev.perceptron.spark.PerceptronClassifier}. */
package dev.perceptron.spark;
