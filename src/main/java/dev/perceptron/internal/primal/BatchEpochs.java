package dev.perceptron.internal.primal;

import dev.perceptron.internal.score.UpdateSums;
import dev.perceptron.internal.score.Weights;
import dev.perceptron.internal.train.BatchRule;

/** One step per epoch. Stretches of the rows sum their terms side by side, and are added in order. */
final class BatchEpochs extends PrimalEpochs {
    BatchEpochs(Context context) {
        super(context);
    }

    @Override
    void plan() {
        Weights weights = state.weights;
        // The data alone fixes the stretches, so threads cannot change the sum.
        int stretches = Math.max(1, Math.min(Math.min(8, rows() / 4096), (1 << 23) / weights.size()));
        BatchRule rule = new BatchRule(spec.settings().isJoint(weights.planes));
        for (int i = 0; i < stretches; i++) {
            addTask(weights.copy(), new UpdateSums(weights.planes, weights.width), rule, i, stretches);
        }
    }

    @Override
    void endEpoch() {
        Weights weights = state.weights;
        UpdateSums step = EpochTask.total(tasks);
        for (int i = 0; i < weights.size(); i++) {
            weights.values[i] = (float) (weights.values[i] + step.values[i] / rows()) + 0f;
        }
        for (int plane = 0; plane < weights.planes; plane++) {
            weights.bias[plane] += step.bias[plane] / rows();
        }
        tasks.clear();
    }
}
