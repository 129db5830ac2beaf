/** Training on shards that an engine keeps on many machines: the jobs, and the epochs that send them. */
package dev.perceptron.internal.train.cluster;
