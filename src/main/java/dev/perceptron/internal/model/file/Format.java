package dev.perceptron.internal.model.file;

import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.Mean;
import java.util.ArrayList;
import java.util.List;

/** The parts of the model file format that the reader and the writer share. A released version never changes. */
final class Format {
    static final String NAME = "perceptron-model";
    /** The version that is written. All from 1 on are read. */
    static final int VERSION = 3;

    /** The options of version 1, in its order. An option that is added later is not among them. */
    private static final List<String> OPTIONS = List.of(
            "rule",
            "multiclass",
            "epochs",
            "rate",
            "init",
            "shuffle",
            "seed",
            "scale",
            "positive",
            "margin",
            "l2",
            "l1",
            "class-weight",
            "validation",
            "kernel",
            "gamma",
            "degree",
            "coef0",
            "shards");

    private Format() {}

    /**
     * Computes the averaged weights into {@code mean}, and returns it. Large files omit them if this reproduces them.
     */
    static float[] computeMean(LinearState last, float[] mean) {
        new Mean(last.visits).write(last.weights.values, last.timeWeightedUpdates.values, mean);
        return mean;
    }

    /** Returns the keys of the options that a model file with these settings must list. */
    static List<String> optionKeys(Settings settings) {
        List<String> keys = new ArrayList<>(OPTIONS);
        keys.removeIf(key -> !settings.applies(Setting.named(key)));
        return keys;
    }
}
