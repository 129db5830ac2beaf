package dev.perceptron.internal.cluster;

import dev.perceptron.internal.primal.LinearEpochs;
import dev.perceptron.internal.primal.ShardSums;
import dev.perceptron.internal.score.LinearState;
import dev.perceptron.internal.score.Weights;
import dev.perceptron.internal.train.ModelSpec;
import dev.perceptron.internal.train.OnlineRule;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.train.Targets;
import dev.perceptron.learn.Cluster;

/** Iterative parameter mixing, with each shard on the machine that holds it. */
public final class ClusterEpochs extends LinearEpochs {
    private final Cluster cluster;
    private final Census census;
    private final ShardWork work;

    /** Prepares to train on shards that hold their rows as the weights meet them. */
    public ClusterEpochs(Cluster cluster, Census census, ModelSpec spec, LinearState state) {
        super(spec, state, census.rows());
        this.cluster = cluster;
        this.census = census;
        Settings settings = spec.settings();
        work = new ShardWork(
                settings,
                spec.classes(),
                settings.balanced() ? Targets.balanced(census.rowsPerClass(spec.classes())) : new float[0],
                OnlineRule.of(spec, 0),
                spec.scaling().updateScale(),
                settings.epochLimit(census.rows()));
    }

    @Override
    protected long visitRows(int number) {
        // A lone shard counts on from the earlier epochs, as training without shards does, so that it rounds alike.
        long firstVisit = census.filledShards() == 1 ? state.visits : 0;
        ShardSums sums = cluster.run(training(work, state.weights, firstVisit, number), ShardSums::plus);
        if (sums.mistakes() > 0) {
            sums.mixInto(state, state.visits - firstVisit);
        }
        return sums.mistakes();
    }

    /** Is static so that the job holds these values alone. Each shard shuffles in its own way. */
    private static Cluster.Job<ShardSums> training(ShardWork work, Weights start, long firstVisit, int epoch) {
        return (index, shard) -> work.train(
                (PackedShard) shard, start, firstVisit, work.settings().seed() + ((long) index << 32), epoch);
    }

    @Override
    protected int wrong(Weights weights, double unit, int enough) {
        ShardWork sent = work;
        return cluster.<Integer>run(
                (index, shard) -> sent.wrong((PackedShard) shard, weights, unit, enough), Integer::sum);
    }

    @Override
    public String path() {
        return census.filledShards() + " shards on a cluster";
    }
}
