package dev.perceptron.internal.cluster;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.primal.EpochTask;
import dev.perceptron.internal.primal.ShardSums;
import dev.perceptron.internal.primal.WrongRows;
import dev.perceptron.internal.score.LinearScorer;
import dev.perceptron.internal.score.Trainable;
import dev.perceptron.internal.score.Weights;
import dev.perceptron.internal.train.Classes;
import dev.perceptron.internal.train.EpochSource;
import dev.perceptron.internal.train.LikelyLoops;
import dev.perceptron.internal.train.MemoryEpochSource;
import dev.perceptron.internal.train.RowRule;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.train.Targets;
import dev.perceptron.internal.vector.Backends;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.learn.Rule;
import java.io.Serializable;
import java.util.Arrays;

/**
 * What a shard needs to know to train or to count. It is sent with every job.
 *
 * @param classWeights what multiplies the updates of each class; empty if that is always 1
 */
@SuppressWarnings("ArrayRecordComponent")
record ShardWork(
        Settings settings,
        Classes classes,
        float[] classWeights,
        RowRule<LinearScorer> rule,
        UpdateScale scale,
        int epochs)
        implements Serializable {
    /** Runs one epoch on a shard, from the given weights, and numbers its visits from {@code firstVisit}. */
    ShardSums train(PackedShard shard, Weights start, long firstVisit, long seed, int epoch) {
        if (shard.size() == 0) {
            return new ShardSums();
        }
        EpochSource source = source(shard);
        Routines routines = Backends.routines(
                settings.backend(),
                source.stored() * start.planes * epochs,
                LikelyLoops.ofTraining(settings, source.layout(), start.planes));
        Trainable own = Trainable.copyOf(start, settings.rule() == Rule.AVERAGED, scale);
        EpochTask task = new EpochTask(own, rule, null, routines, 0, shard.size());
        long[] mistakes = {0};
        source.visit(settings.shuffle(), seed, epoch, window -> mistakes[0] += task.run(window, firstVisit));
        return new ShardSums(start, task, mistakes[0]);
    }

    /** Returns how many of a shard's rows these weights get wrong; may stop counting at {@code enough}. */
    int wrong(PackedShard shard, Weights weights, double unit, int enough) {
        try (Workers one = new Workers(1)) {
            return shard.size() == 0 ? 0 : WrongRows.count(source(shard), weights, unit, settings, one, enough);
        }
    }

    private EpochSource source(PackedShard shard) {
        int[] classOf = shard.labelNames().stream().mapToInt(classes::indexOf).toArray();
        int[] labels = new int[shard.size()];
        Arrays.setAll(labels, row -> classOf[shard.labels()[row]]);
        return new MemoryEpochSource(
                shard.rows(), Targets.weighed(labels, shard.weights(), classWeights), classes.size());
    }
}
