package dev.perceptron.learn;

import java.io.Serializable;

/**
 * Labelled rows that one task of a {@link Cluster} holds, packed for training. An engine gets one from a
 * {@link ShardBuilder}, keeps it where it likes, and hands it to jobs. It is immutable, and cannot be implemented
 * elsewhere.
 */
public interface Shard extends Serializable {
    /** Returns the number of rows. */
    int size();
}
