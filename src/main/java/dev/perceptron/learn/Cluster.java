package dev.perceptron.learn;

import dev.perceptron.data.Columns;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * The interface to a distributed engine, such as Spark, that {@link Trainer#train(Cluster)} trains on. The engine
 * stores {@link Shard}s on many machines, sends jobs to them and collects the results. It needs no knowledge of the
 * learning algorithm. Jobs have no side effects, so the engine may retry them.
 */
public interface Cluster {

    /** A computation on one shard. */
    interface Job<R> extends Serializable {
        /** Computes the result for shard number {@code index}. Each call returns a new object. */
        R run(int index, Shard shard);
    }

    /** A function that combines the results of two adjacent ranges of shards. */
    interface Merge<R> extends Serializable {
        /** Returns the combined result. It may modify or return either argument, so neither may be used again. */
        R merge(R earlier, R later);
    }

    /** A function that concatenates shards. */
    interface Join extends Serializable {
        /** Returns one shard with the rows of all pieces, in list order. */
        Shard join(List<Shard> pieces);
    }

    /** Returns the number of shards, which never changes; some may be empty. */
    int shards();

    /**
     * Returns the description of the rows' {@code width} features, which is stored in the model. By default they are
     * unnamed. Return a {@link Columns.Table} of numeric columns to let the model match CSV columns by name.
     */
    default Columns columns(int width) {
        return new Columns.Dense(width, 0);
    }

    /** Runs a job on every shard, and merges the results in the order of {@link #mergeInTree}. */
    <R extends Serializable> R run(Job<R> job, Merge<R> merge);

    /** Runs a job on every shard, and replaces the shard with the job's result. */
    void replace(Job<Shard> job);

    /**
     * Redistributes rows among the shards. First {@code cut} splits each shard into pieces, keyed by the index of their
     * destination shard. Then every shard is replaced with the {@code join} of the pieces sent to it, ordered by the
     * index of their source shard. The list of pieces may be empty.
     */
    void exchange(Job<Map<Integer, Shard>> cut, Join join);

    /**
     * Merges {@code count} results on the calling thread as a binary tree: first adjacent pairs, then pairs of pairs,
     * and so on. It calls {@code result} once for each index, in ascending order.
     *
     * <p>Floating-point addition is not associative, so every engine must merge in this order to get the same model. To
     * do so in parallel, split the results into consecutive groups whose common size is a power of two, merge each
     * group with this method, and then merge the groups' results with it.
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
