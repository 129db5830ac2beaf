package dev.perceptron.internal.cluster;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.RowPasses;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.learn.Cluster;
import java.io.Serializable;

/** The rows of a cluster, for learning a scaling and then applying it. */
public record ClusterRows(Cluster cluster) implements RowPasses {
    @Override
    public <R extends Serializable> R run(Pass<R> pass, Cluster.Merge<R> merge) {
        return cluster.run((index, shard) -> pass.over(((PackedShard) shard).rows(), 1), merge);
    }

    /** Has the shards hold their rows as the weights meet them. */
    public void prepare(Scaling scaling, Layout layout) {
        if (scaling.changesValues() || layout != Layout.AUTO) {
            cluster.replace((index, shard) -> ((PackedShard) shard).scaled(scaling, layout));
        }
    }
}
