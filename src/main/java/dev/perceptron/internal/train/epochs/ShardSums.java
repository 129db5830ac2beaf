package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.internal.rows.SparseDoubles;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/**
 * What some shards did in an epoch, as sums that can be merged without keeping each shard's weights. Weights are
 * summed as their moves from the epoch's start, which are 0 wherever sparse rows left them alone.
 */
public final class ShardSums implements Serializable {
    private static final long serialVersionUID = 1;

    private int shards;
    private long rows;
    private long mistakes;
    private transient double[] moves = {};
    private double[] biases = {};

    /** For the averaged rule, the sum over the shards of {@code timeWeightedUpdates - rows * move}; for a bias, {@code - rows * bias}. */
    private transient double[] timeWeighted = {};

    private double[] timeWeightedBiases = {};

    /** Stands for an empty shard, which has no say in the average. */
    public ShardSums() {}

    /** Takes what a task has made of the weights {@code start}, and uses its state up. */
    public ShardSums(Weights start, EpochTask task, long mistakes) {
        task.store();
        Weights own = task.state.weights;
        this.mistakes = mistakes;
        shards = 1;
        rows = task.size();
        moves = new double[start.size()];
        for (int i = 0; i < moves.length; i++) {
            moves[i] = (double) own.values[i] - start.values[i];
        }
        biases = own.bias;
        timeWeighted = add(task.state.timeWeightedUpdates.values, -task.size(), moves);
        timeWeightedBiases = add(task.state.timeWeightedUpdates.bias, -task.size(), biases);
    }

    private static double[] add(double[] sums, double times, double[] terms) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += times * terms[i];
        }
        return sums;
    }

    /** Returns the sums of these shards and later ones, and uses both up. */
    public ShardSums plus(ShardSums later) {
        if (shards == 0 || later.shards == 0) {
            return shards == 0 ? later : this;
        }
        shards += later.shards;
        rows += later.rows;
        mistakes += later.mistakes;
        add(moves, 1, later.moves);
        add(biases, 1, later.biases);
        add(timeWeighted, 1, later.timeWeighted);
        add(timeWeightedBiases, 1, later.timeWeightedBiases);
        return this;
    }

    public long mistakes() {
        return mistakes;
    }

    /**
     * Moves the state that the shards started from to their average. The mean over all visits needs that move as a
     * time-weighted update too, which is {@code earlier * (average - old) + Σ rows * (average - the shard's own)}.
     */
    public void mixInto(LinearState state, long earlier) {
        Weights weights = state.weights;
        for (int i = 0; i < moves.length; i++) {
            double old = weights.values[i];
            weights.values[i] = (float) ((shards * old + moves[i]) / shards) + 0f;
            if (state.keepsMean()) {
                state.timeWeightedUpdates.values[i] +=
                        timeWeighted[i] + (double) (earlier + rows) * (weights.values[i] - old);
            }
        }
        for (int plane = 0; plane < biases.length; plane++) {
            double mean = biases[plane] / shards;
            if (state.keepsMean()) {
                state.timeWeightedUpdates.bias[plane] += timeWeightedBiases[plane]
                        + (double) rows * mean
                        + (double) earlier * (mean - weights.bias[plane]);
            }
            weights.bias[plane] = mean;
        }
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        SparseDoubles.write(moves, out);
        SparseDoubles.write(timeWeighted, out);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        moves = SparseDoubles.read(in);
        timeWeighted = SparseDoubles.read(in);
    }
}
