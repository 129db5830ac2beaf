package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.UpdateSums;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.RowOrder;
import dev.perceptron.learn.Rule;

/** Creates the initial weights of primal training, and checks that they fit in memory. */
public final class StartingState {
    private StartingState() {}

    /**
     * Returns zero weights, or with {@code init random} weights that are uniform in [-1, 1] for the scaled columns.
     * {@code shards} is the number of shards that this machine must have memory for.
     */
    public static LinearState fresh(ModelSpec spec, int shards) {
        Settings settings = spec.settings();
        Scaling scaling = spec.scaling();
        requireMemory(spec, settings.with(Setting.SHARDS, shards), scaling.width());
        Weights weights = new Weights(spec.classes().planes(), scaling.width());
        if (settings.get(Setting.INIT)) {
            for (int plane = 0; plane < weights.planes; plane++) {
                long key = RowOrder.random(RowOrder.random(settings.get(Setting.SEED), RowOrder.RANDOM_START), plane);
                double size = scaling.divisor() / settings.get(Setting.RATE);
                for (int column = 0; column < weights.width; column++) {
                    double weight = uniform(key, scaling.rawColumn(column)) * size * scaling.inverse(column);
                    weights.values[column * weights.planes + plane] = (float) weight + 0f;
                }
                weights.bias[plane] = uniform(key, -1) / spec.unit();
            }
        }
        UpdateSums sums = settings.isAveraged() ? new UpdateSums(weights.planes, weights.width) : UpdateSums.NONE;
        return new LinearState(weights, sums, 0);
    }

    private static double uniform(long key, long index) {
        return (RowOrder.random(key, index) >> 11) * 0x1p-52;
    }

    /**
     * Returns a copy of a state, extended to the classes of {@code spec}; a new class starts at zero. The single plane
     * w of two classes becomes the pair -w and w. If there was only one class, it was trained as the negative one.
     */
    public static LinearState withClasses(LinearState state, Classes old, ModelSpec spec) {
        Classes classes = spec.classes();
        if (old.names.equals(classes.names)) {
            return state.copy();
        }
        requireMemory(spec, spec.settings(), state.weights.width);
        LinearState grown = state.blank(classes.planes(), state.weights.width);
        for (int c = 0; c < old.size(); c++) {
            int target = classes.indexOf(old.names.get(c));
            int plane = classes.planes() == 1 ? 0 : target;
            grown.setPlanes(plane, state, old.planes() == 1 ? 0 : c, 1);
            if ((old.planes() == 1 && c == 0) != (classes.planes() == 1 && target == 0)) {
                grown.negate(plane);
            }
        }
        return grown;
    }

    /** Estimates the bytes that training needs for weights: the state, a copy for each shard, and the final model. */
    public static double bytes(Settings settings, int planes, int width) {
        int state = settings.get(Setting.RULE) == Rule.CLASSIC ? Float.BYTES : Float.BYTES + Double.BYTES;
        int copies = settings.get(Setting.SHARDS) > 1 ? settings.get(Setting.SHARDS) + 4 : 2;
        return (double) planes * width * (copies * state + (settings.isAveraged() ? Float.BYTES : 0));
    }

    private static void requireMemory(ModelSpec spec, Settings settings, int width) {
        int planes = spec.classes().planes();
        double needed = bytes(settings, planes, width);
        long heap = Runtime.getRuntime().maxMemory();
        boolean fitsAnArray = (long) planes * width < Limits.WEIGHTS;
        if (needed > heap || !fitsAnArray) {
            throw new IllegalArgumentException(
                    "the weights of " + spec.classes().size() + " classes and " + width
                            + " columns need " + ((long) needed >> 20) + " MiB, and "
                            + (fitsAnArray
                                    ? "the heap is " + (heap >> 20) + " MiB; give java a larger one with -Xmx"
                                    : "the limit is " + Limits.WEIGHTS + " weights"));
        }
    }
}
