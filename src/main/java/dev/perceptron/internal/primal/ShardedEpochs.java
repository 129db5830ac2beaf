package dev.perceptron.internal.primal;

import dev.perceptron.internal.score.Trainable;
import dev.perceptron.internal.train.OnlineRule;
import dev.perceptron.learn.Cluster;

/**
 * Iterative parameter mixing on one machine: shards start an epoch from the same weights, and their results are averaged,
 * just as those of a cluster are.
 */
final class ShardedEpochs extends PrimalEpochs {
    private final int shards = spec.settings().shards();

    ShardedEpochs(Context context) {
        super(context);
        if (shards > rows()) {
            throw new IllegalArgumentException("`shards " + shards + "` is more than the " + rows() + " rows");
        }
    }

    @Override
    void plan() {
        for (int shard = 0; shard < shards; shard++) {
            Trainable own = Trainable.copyOf(
                    state.weights, state.keepsMean(), spec.scaling().updateScale());
            addTask(own.weights(), own.sums(), OnlineRule.of(spec, 0), shard, shards);
        }
    }

    /** A shard counts its own visits; mixing adds the earlier ones. */
    @Override
    long earlierVisits() {
        return 0;
    }

    @Override
    void endEpoch() {
        Cluster.mergeInTree(shards, shard -> new ShardSums(state.weights, tasks.get(shard), 0), ShardSums::plus)
                .mixInto(state, state.visits);
        tasks.clear();
    }
}
