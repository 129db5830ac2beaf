package dev.perceptron.internal.model.file;

import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.Mean;

/** The parts of the model file format that the reader and the writer share. A released version never changes. */
final class Format {
    static final String NAME = "perceptron-model";
    /** The version that is written. All from 1 on are read. */
    static final int VERSION = 3;

    private Format() {}

    /**
     * Computes the averaged weights into {@code mean}, and returns it. Large files omit them if this reproduces them.
     */
    static float[] computeMean(LinearState last, float[] mean) {
        new Mean(last.visits).write(last.weights.values, last.timeWeightedUpdates.values, mean);
        return mean;
    }
}
