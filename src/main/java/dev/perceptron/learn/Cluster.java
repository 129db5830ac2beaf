package dev.perceptron.learn;

import dev.perceptron.data.Columns;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * What {@link Trainer#train(Cluster)} needs from an engine that keeps {@link Shard}s on many machines. The engine moves
 * jobs and results, and knows nothing of learning. Jobs have no side effects, so it may run one twice.
 */
public interface Cluster {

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

    /**
     * Says what the rows' {@code width} features are, for the model to keep. By default they have no names; a
     * {@link Columns.Table} of numbers lets the model read tables by their headings.
     */
    default Columns columns(int width) {
        return new Columns.Dense(width, 0);
    }

    /** Runs a job on every shard, and merges the results in the order of {@link #mergeInTree}. */
    <R extends Serializable> R run(Job<R> job, Merge<R> merge);

    /** Replaces each shard with what a job makes of it. */
    void replace(Job<Shard> job);

    /**
     * Has each shard cut into pieces, keyed by the shard that each goes to, and replaces every shard with the join of
     * its pieces, in the order of the shards that they came from. A shard may get no piece.
     */
    void exchange(Job<Map<Integer, Shard>> cut, Join join);

    /**
     * Merges {@code count} results on this thread, and asks for them in order: neighbours in pairs, then those pairs in pairs,
     * and so on. Sums are rounded, so only that order gives the same model everywhere. An engine keeps to it if it cuts the
     * results into runs whose length is a power of two, merges each run with this method, and then does so with the outcomes.
     */
    static <R> R mergeInTree(int count, IntFunction<R> result, Merge<R> merge) {
        if (count == 1) {
            return result.apply(0);
        }
        int half = Integer.highestOneBit(count - 1);
        R earlier = mergeInTree(half, result, merge);
        return merge.merge(earlier, mergeInTree(count - half, i -> result.apply(half + i), merge));
    }
}
