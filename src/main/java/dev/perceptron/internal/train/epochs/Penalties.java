package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.Mean;
import dev.perceptron.internal.model.score.Weights;
import java.util.Arrays;

/**
 * One proximal step per epoch on {@code l1 ‖w‖₁ + l2 (‖w‖² + b²) / 2}, for the weights of scaled columns.
 *
 * @param threshold how far a weight moves towards zero, before its column's own scale
 * @param shrink what weights and bias are then multiplied by
 */
public record Penalties(double threshold, double shrink, Scaling scaling) {
    /** An online epoch is one step per row, and a batch epoch one in all. */
    public static Penalties of(ModelSpec spec, long rows) {
        Settings settings = spec.settings();
        double steps = settings.isBatch() ? 1 : (double) rows;
        return new Penalties(
                settings.get(Setting.L1) * steps * spec.scaling().divisor(),
                1 / (1 + settings.get(Setting.L2) * settings.get(Setting.RATE) * steps),
                spec.scaling());
    }

    public boolean areOn() {
        return threshold > 0 || shrink < 1;
    }

    /** Takes the step. */
    public void apply(LinearState state) {
        Weights weights = state.weights;
        for (int i = 0; i < weights.size(); i++) {
            double old = weights.values[i];
            double size = Math.max(0, Math.abs(old) - threshold * scaling.inverse(i / weights.planes)) * shrink;
            weights.values[i] = (float) Math.copySign(size, old) + 0f; // adding 0 turns -0 into 0
            if (state.keepsMean()) {
                state.timeWeightedUpdates.values[i] += state.visits * (weights.values[i] - old);
            }
        }
        for (int plane = 0; plane < weights.planes; plane++) {
            double old = weights.bias[plane];
            weights.bias[plane] = old * shrink + 0;
            if (state.keepsMean()) {
                state.timeWeightedUpdates.bias[plane] += state.visits * (weights.bias[plane] - old);
            }
        }
    }

    /** Returns the weights that predict: the state's own, or their mean less what the L1 penalty removes. */
    private Weights predicting(LinearState state) {
        Weights last = state.weights;
        if (!state.keepsMean()) {
            return last;
        }
        Weights mean = new Weights(last.planes, last.width);
        Mean over = new Mean(state.visits);
        over.write(last.values, state.timeWeightedUpdates.values, mean.values);
        for (int i = 0; i < last.size() && threshold > 0; i++) {
            double least = threshold * scaling.inverse(i / last.planes) / over.factor();
            if (Math.abs(over.of(last.values[i], state.timeWeightedUpdates.values[i])) <= least) {
                mean.values[i] = 0;
            }
        }
        Arrays.setAll(mean.bias, plane -> over.of(last.bias[plane], state.timeWeightedUpdates.bias[plane]));
        return mean;
    }

    /** Returns what a model needs, and takes the state over. */
    public Learned.Linear learned(LinearState state) {
        Weights predicting = predicting(state);
        state.weights.requireFinite();
        predicting.requireFinite();
        return new Learned.Linear(predicting, state.keepsMean() ? new Mean(state.visits).factor() : 1, state);
    }
}
