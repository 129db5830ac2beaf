package dev.perceptron.learn;

import java.io.Serializable;

/**
 * An immutable block of labelled rows, which one task of a {@link Cluster} trains on. An engine creates shards with a
 * {@link ShardBuilder}, stores them, and passes them to jobs. Do not implement this interface: jobs accept only the
 * library's implementation.
 */
public interface Shard extends Serializable {
    /** Returns the number of rows. */
    int size();
}
