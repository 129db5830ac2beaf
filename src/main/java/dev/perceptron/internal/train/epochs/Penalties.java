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
 * The L1 and L2 penalties, applied once per epoch as a proximal step on {@code l1 ‖w‖₁ + l2 (‖w‖² + b²) / 2}, where w
 * are the weights of the scaled columns.
 *
 * @param threshold how far a weight moves towards zero, before multiplying by its column's inverse divisor
 * @param shrink the factor by which the weights and the bias are then multiplied
 */
public record Penalties(double threshold, double shrink, Scaling scaling) {
    /** Returns the penalties for an epoch, which counts as {@code rows} steps, or as one under the batch rule. */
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

    /** Soft-thresholds and shrinks the weights, and records the change in the time-weighted updates. */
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

    /**
     * Returns the weights to predict with: the last ones, or under the averaged rule their mean. Averaged weights no
     * larger than the L1 threshold are set to 0, since averaging would otherwise undo the sparsity.
     */
    private Weights predictionWeights(LinearState state) {
        Weights last = state.weights;
        if (!state.keepsMean()) {
            return last;
        }
        Weights mean = new Weights(last.planes, last.width);
        Mean averaging = new Mean(state.visits);
        averaging.write(last.values, state.timeWeightedUpdates.values, mean.values);
        if (threshold > 0) {
            for (int i = 0; i < last.size(); i++) {
                double cutoff = threshold * scaling.inverse(i / last.planes) / averaging.factor();
                if (Math.abs(averaging.of(last.values[i], state.timeWeightedUpdates.values[i])) <= cutoff) {
                    mean.values[i] = 0;
                }
            }
        }
        Arrays.setAll(mean.bias, plane -> averaging.of(last.bias[plane], state.timeWeightedUpdates.bias[plane]));
        return mean;
    }

    /** Returns the learned model, which takes ownership of {@code state}. Throws if a weight has overflowed. */
    public Learned.Linear learned(LinearState state) {
        Weights predictionWeights = predictionWeights(state);
        state.weights.requireFinite();
        predictionWeights.requireFinite();
        return new Learned.Linear(predictionWeights, state.keepsMean() ? new Mean(state.visits).factor() : 1, state);
    }
}
