package dev.perceptron.internal.train.cluster;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Predictor;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Shuffle;
import dev.perceptron.internal.rows.Window;
import dev.perceptron.internal.train.epochs.EpochTask;
import dev.perceptron.internal.train.epochs.LearningRule;
import dev.perceptron.internal.train.epochs.LinearEpochs;
import dev.perceptron.internal.train.epochs.ShardSums;
import dev.perceptron.internal.train.epochs.Targets;
import dev.perceptron.learn.Cluster;
import java.io.Serializable;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Epochs on a cluster, by iterative parameter mixing: each shard trains from the same weights on the machine that holds
 * it, and the results are averaged after each epoch.
 */
public final class ClusterEpochs extends LinearEpochs {
    /** What a shard needs in order to train or to count its errors. It is serialised with every job. */
    private record Work(Settings settings, Targets targets, LearningRule.Kind rule, UpdateScale scale)
            implements Serializable {
        /**
         * Returns a job that trains each shard for an epoch from {@code start}, counting visits from
         * {@code firstVisit}.
         */
        Cluster.Job<ShardSums> training(Weights start, long firstVisit, int epoch) {
            return (index, shard) -> {
                if (shard.size() == 0) {
                    return new ShardSums();
                }
                Examples examples = targets.apply(((PackedShard) shard).examples());
                long seed = settings.get(Setting.SEED) + ((long) index << 32);
                int classes = targets.classes().size();
                Shuffle shuffle = settings.get(Setting.SHUFFLE)
                        ? new Shuffle(Shuffle.Plan.of(examples.rows(), classes), seed, epoch)
                        : null;
                LinearState state = LinearState.startingAt(start, settings.isAveraged());
                EpochTask task = new EpochTask(state, rule, scale, execution(), 0, shard.size());
                return new ShardSums(start, task, task.run(new Window(examples, shuffle, 0), firstVisit, null));
            };
        }

        Cluster.Job<Integer> counting(Weights weights, double unit, int limit) {
            return (index, shard) ->
                    Predictor.wrong(targets.apply(((PackedShard) shard).examples()), weights, unit, limit, execution());
        }

        private Execution execution() {
            return settings.execution().withThreads(1);
        }
    }

    private final Cluster cluster;
    private final int shards;
    private final Work work;

    /** Prepares to train on shards whose rows are already scaled. */
    public ClusterEpochs(ModelSpec spec, LinearState state, Cluster cluster, int rows, Targets targets) {
        super(spec, state, rows);
        this.cluster = cluster;
        shards = spec.settings().get(Setting.SHARDS);
        work = new Work(
                spec.settings(),
                targets,
                LearningRule.Kind.of(spec, 0),
                spec.scaling().updateScale());
    }

    @Override
    protected long visitRows(int epoch, @Nullable IntConsumer trace) {
        // A single shard continues the visit count of earlier epochs, so that it rounds exactly as unsharded training.
        long firstVisit = shards == 1 ? state.visits : 0;
        ShardSums sums = cluster.run(work.training(state.weights, firstVisit, epoch), ShardSums::plus);
        if (sums.mistakes() > 0) {
            sums.mixInto(state, state.visits - firstVisit);
        }
        return sums.mistakes();
    }

    @Override
    protected int wrong(Weights weights, double unit, int limit) {
        return cluster.run(work.counting(weights, unit, limit), Integer::sum);
    }

    @Override
    public String path() {
        return shards + " shards on a cluster";
    }
}
