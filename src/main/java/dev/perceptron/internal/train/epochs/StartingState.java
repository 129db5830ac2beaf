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

/** The weights that primal training starts from. */
public final class StartingState {
    private StartingState() {}

    /** Starts at zero, or at random weights for the scaled columns, on a machine that will hold so many {@code shards}. */
    public static LinearState fresh(ModelSpec spec, int shards) {
        Settings settings = spec.settings();
        Scaling scaling = spec.scaling();
        requireRoom(spec, settings.with(Setting.SHARDS, shards), scaling.width());
        Weights weights = new Weights(spec.classes().planes(), scaling.width());
        for (int plane = 0; plane < weights.planes && settings.get(Setting.INIT); plane++) {
            long key = RowOrder.random(RowOrder.random(settings.get(Setting.SEED), RowOrder.RANDOM_START), plane);
            double size = scaling.divisor() / settings.get(Setting.RATE);
            for (int column = 0; column < weights.width; column++) {
                double weight = uniform(key, scaling.rawColumn(column)) * size * scaling.inverse(column);
                weights.values[column * weights.planes + plane] = (float) weight + 0f;
            }
            weights.bias[plane] = uniform(key, -1) / spec.unit();
        }
        boolean keepsMean = settings.isAveraged();
        return new LinearState(weights, keepsMean ? new UpdateSums(weights.planes, weights.width) : UpdateSums.NONE, 0);
    }

    private static double uniform(long key, long index) {
        return (RowOrder.random(key, index) >> 11) * 0x1p-52;
    }

    /**
     * Returns a copy of a state for the classes of {@code spec}; a new class starts at zero. The one plane of two classes
     * is the same as the pair {@code -w} and {@code w}, and a lone class has been trained as the negative one.
     */
    public static LinearState withClasses(LinearState state, Classes old, ModelSpec spec) {
        Classes classes = spec.classes();
        if (old.names.equals(classes.names)) {
            return state.copy();
        }
        requireRoom(spec, spec.settings(), state.weights.width);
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

    /** Returns about the bytes that training takes for its weights: their state, a copy for each shard, and the model. */
    public static double bytes(Settings settings, int planes, int width) {
        int state = settings.get(Setting.RULE) == Rule.CLASSIC ? Float.BYTES : Float.BYTES + Double.BYTES;
        int copies = settings.get(Setting.SHARDS) > 1 ? settings.get(Setting.SHARDS) + 4 : 2;
        return (double) planes * width * (copies * state + (settings.isAveraged() ? Float.BYTES : 0));
    }

    private static void requireRoom(ModelSpec spec, Settings settings, int width) {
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
