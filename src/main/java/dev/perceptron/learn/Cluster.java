package dev.perceptron.learn;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * What {@link Trainer#train(Cluster)} needs from an engine that keeps {@link Shard}s on many machines. The engine moves
 * jobs and results, and knows nothing of learning. Jobs have no side effects, so it may run one twice.
 */
public interface Cluster {
    /** The most results that are merged in one place. */
    int FAN_IN = 16;

    /** Work on shard number {@code index}. */
    interface Job<R> extends Serializable {
        /** Returns a fresh result. */
        R run(int index, Shard shard);
    }

    /** Puts two results together. */
    interface Merge<R> extends Serializable {
        /** Returns the result of both, and may use up the two that it is given. */
        R merge(R earlier, R later);
    }

    /** Makes one shard of several. */
    interface Join extends Serializable {
        /** Returns the rows of the pieces, in their order. */
        Shard join(List<Shard> pieces);
    }

    /** Returns the number of shards, which never changes; some may be empty. */
    int shards();

    /** Runs a job on every shard, and merges the results in the order of {@link #mergeInTree}. */
    <R extends Serializable> R run(Job<R> job, Merge<R> merge);

    /** Replaces each shard with what a job makes of it. */
    void replace(Job<Shard> job);

    /**
     * Has each shard cut into pieces, keyed by the shard that each goes to, and replaces every shard with the join of
     * its pieces, in the order of the shards that they came from.
     */
    void exchange(Job<Map<Integer, Shard>> cut, Join join);

    /**
     * Merges {@code count} results on this thread. Each run of {@link #FAN_IN} neighbours is merged from left to right,
     * then each such run of the outcomes, and so on until one is left. Sums are rounded, so only that order gives the
     * same model everywhere.
     */
    static <R> R mergeInTree(int count, IntFunction<R> result, Merge<R> merge) {
        int groups = (count - 1) / FAN_IN + 1;
        IntFunction<R> group = number -> {
            R merged = result.apply(number * FAN_IN);
            for (int i = number * FAN_IN + 1; i < Math.min(count, (number + 1) * FAN_IN); i++) {
                merged = merge.merge(merged, result.apply(i));
            }
            return merged;
        };
        return groups == 1 ? group.apply(0) : mergeInTree(groups, group, merge);
    }
}
