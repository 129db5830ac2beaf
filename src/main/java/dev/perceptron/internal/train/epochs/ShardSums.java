package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.internal.rows.SparseDoubles;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/**
 * The result of an epoch on one or more shards, as sums that can be merged without keeping each shard's weights.
 * Weights are summed as deltas from the start of the epoch. Sparse rows leave most deltas 0, so they serialise
 * compactly.
 */
public final class ShardSums implements Serializable {
    private static final long serialVersionUID = 1;

    private int shards;
    private long rows;
    private long mistakes;
    private transient double[] deltas = {};
    private double[] biases = {};

    /**
     * For the averaged rule, the sum over the shards of {@code timeWeightedUpdates - rows * delta}. The biases use the
     * bias itself in place of the delta.
     */
    private transient double[] timeWeighted = {};

    private double[] timeWeightedBiases = {};

    /** Creates the sums of an empty shard, which does not count in the average. */
    public ShardSums() {}

    /**
     * Takes the result of a task that began at the weights {@code start}. It reuses and overwrites the task's arrays.
     */
    public ShardSums(Weights start, EpochTask task, long mistakes) {
        task.store();
        Weights trained = task.state.weights;
        this.mistakes = mistakes;
        shards = 1;
        rows = task.size();
        deltas = new double[start.size()];
        for (int i = 0; i < deltas.length; i++) {
            deltas[i] = (double) trained.values[i] - start.values[i];
        }
        biases = trained.bias;
        timeWeighted = add(task.state.timeWeightedUpdates.values, -task.size(), deltas);
        timeWeightedBiases = add(task.state.timeWeightedUpdates.bias, -task.size(), biases);
    }

    private static double[] add(double[] sums, double factor, double[] terms) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += factor * terms[i];
        }
        return sums;
    }

    /** Merges these sums with those of later shards, in place. Only the returned object may be used afterwards. */
    public ShardSums plus(ShardSums later) {
        if (shards == 0 || later.shards == 0) {
            return shards == 0 ? later : this;
        }
        shards += later.shards;
        rows += later.rows;
        mistakes += later.mistakes;
        add(deltas, 1, later.deltas);
        add(biases, 1, later.biases);
        add(timeWeighted, 1, later.timeWeighted);
        add(timeWeightedBiases, 1, later.timeWeightedBiases);
        return this;
    }

    public long mistakes() {
        return mistakes;
    }

    /**
     * Sets the state that the shards started from to the average of their weights. For the averaged rule, that change
     * is also recorded as a time-weighted update:
     * {@code earlierVisits * (average - old) + Σ shard's rows * (average - shard's weights)}.
     */
    public void mixInto(LinearState state, long earlierVisits) {
        Weights weights = state.weights;
        for (int i = 0; i < deltas.length; i++) {
            double old = weights.values[i];
            weights.values[i] = (float) ((shards * old + deltas[i]) / shards) + 0f;
            if (state.keepsMean()) {
                state.timeWeightedUpdates.values[i] +=
                        timeWeighted[i] + (double) (earlierVisits + rows) * (weights.values[i] - old);
            }
        }
        for (int plane = 0; plane < biases.length; plane++) {
            double mean = biases[plane] / shards;
            if (state.keepsMean()) {
                state.timeWeightedUpdates.bias[plane] += timeWeightedBiases[plane]
                        + (double) rows * mean
                        + (double) earlierVisits * (mean - weights.bias[plane]);
            }
            weights.bias[plane] = mean;
        }
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        SparseDoubles.write(deltas, out);
        SparseDoubles.write(timeWeighted, out);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        deltas = SparseDoubles.read(in);
        timeWeighted = SparseDoubles.read(in);
    }
}
