package dev.perceptron.internal.primal;

import dev.perceptron.internal.score.UpdateSums;
import dev.perceptron.internal.score.Weights;
import dev.perceptron.internal.train.OnlineRule;

/** Iterative parameter mixing: shards start an epoch from the same weights, and their results are averaged. */
final class ShardedEpochs extends PrimalEpochs {
    private final double[] results = new double[spec.settings().shards()];

    ShardedEpochs(Context context) {
        super(context);
        if (results.length > rows()) {
            throw new IllegalArgumentException("`shards " + results.length + "` is more than the " + rows() + " rows");
        }
    }

    @Override
    void plan() {
        for (int shard = 0; shard < results.length; shard++) {
            UpdateSums sums =
                    state.keepsMean() ? new UpdateSums(state.weights.planes, state.weights.width) : UpdateSums.NONE;
            addTask(state.weights.copy(), sums, OnlineRule.of(spec, 0), shard, results.length);
        }
    }

    /** A shard counts its own visits; mixing adds the earlier ones. */
    @Override
    long earlierVisits() {
        return 0;
    }

    @Override
    void endEpoch() {
        Weights weights = state.weights;
        UpdateSums ofShards = EpochTask.total(tasks);
        for (int i = 0; i < weights.size(); i++) {
            for (int shard = 0; shard < results.length; shard++) {
                results[shard] = tasks.get(shard).model.weights().values[i];
            }
            float mean = (float) meanOfResults() + 0f;
            if (state.keepsMean()) {
                state.timeWeightedUpdates.values[i] += ofShards.values[i] + timeWeightedMove(weights.values[i], mean);
            }
            weights.values[i] = mean;
        }
        for (int plane = 0; plane < weights.planes; plane++) {
            for (int shard = 0; shard < results.length; shard++) {
                results[shard] = tasks.get(shard).model.weights().bias[plane];
            }
            double mean = meanOfResults();
            if (state.keepsMean()) {
                state.timeWeightedUpdates.bias[plane] +=
                        ofShards.bias[plane] + timeWeightedMove(weights.bias[plane], mean);
            }
            weights.bias[plane] = mean;
        }
        tasks.clear();
    }

    private double meanOfResults() {
        double sum = 0;
        for (double result : results) {
            sum += result;
        }
        return sum / results.length;
    }

    /** The move to the mean, times the visits before it: earlier epochs' from the old value, each shard's from its own. */
    private double timeWeightedMove(double old, double mean) {
        double sum = state.visits * (mean - old);
        for (int shard = 0; shard < results.length; shard++) {
            sum += tasks.get(shard).size() * (mean - results[shard]);
        }
        return sum;
    }
}
