/** Training on shards that an engine such as Spark keeps on many machines. */
package dev.perceptron.internal.train.cluster;
