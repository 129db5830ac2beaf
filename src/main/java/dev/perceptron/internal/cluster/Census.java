package dev.perceptron.internal.cluster;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.train.Classes;
import dev.perceptron.learn.Cluster;
import java.io.Serializable;
import java.util.List;
import java.util.TreeMap;

/** How many rows of each label some shards have, and how evenly those are spread. */
public final class Census implements Serializable {
    private static final long serialVersionUID = 1;

    /** Shards differ in their classes beyond chance if the mean square contingency is above this. */
    private static final double MOST_CONTINGENCY = 0.05;

    /** For each label, its rows, and the sum over the shards of its rows squared over the shard's rows. */
    private final TreeMap<String, double[]> byLabel = new TreeMap<>();

    private int width;
    private boolean hasSparseRows;
    private long rows;
    private double squaredRows;
    private int filledShards;

    private Census(PackedShard shard) {
        width = shard.width();
        hasSparseRows = shard.hasSparseRows();
        rows = shard.size();
        squaredRows = (double) rows * (double) rows;
        filledShards = rows > 0 ? 1 : 0;
        double[] counts = new double[shard.labelNames().size()];
        for (int code : shard.labels()) {
            counts[code]++;
        }
        for (int code = 0; code < counts.length; code++) {
            if (counts[code] > 0) {
                byLabel.put(
                        shard.labelNames().get(code),
                        new double[] {counts[code], counts[code] * counts[code] / shard.size()});
            }
        }
    }

    /**
     * Counts a cluster's rows. Averaging fails on shards that are sorted by class, and is slow if a few hold most of the
     * rows; so if it {@code mayDeal}, it first has such shards dealt anew.
     */
    public static Census take(Cluster cluster, boolean mayDeal) {
        int shards = cluster.shards();
        Census census =
                shards == 0 ? null : cluster.run((index, shard) -> new Census((PackedShard) shard), Census::plus);
        if (census == null || census.rows == 0) {
            throw new IllegalArgumentException("training needs rows with a label and a weight above 0");
        } else if (census.rows > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "the limit is " + Integer.MAX_VALUE + " rows, and there are " + census.rows);
        } else if (mayDeal && !census.isEven()) {
            cluster.exchange((index, shard) -> ((PackedShard) shard).deal(index, shards), PackedShard::join);
            return take(cluster, false);
        }
        return census;
    }

    private Census plus(Census other) {
        width = PackedShard.commonWidth(width, other.width);
        hasSparseRows |= other.hasSparseRows;
        rows += other.rows;
        squaredRows += other.squaredRows;
        filledShards += other.filledShards;
        other.byLabel.forEach(
                (label, figures) -> byLabel.merge(label, figures, (a, b) -> new double[] {a[0] + b[0], a[1] + b[1]}));
        if (byLabel.size() > Limits.CLASSES) {
            throw new IllegalArgumentException(
                    "the labels have more than " + Limits.CLASSES + " classes, which is the limit");
        }
        return this;
    }

    private boolean isEven() {
        double contingency = byLabel.values().stream()
                        .mapToDouble(figures -> figures[1] / figures[0])
                        .sum()
                - 1;
        double byChance = (filledShards - 1.0) * (byLabel.size() - 1) / rows();
        double shardsInEffect = (double) rows * (double) rows / squaredRows;
        return contingency - byChance <= MOST_CONTINGENCY && shardsInEffect >= 0.8 * filledShards;
    }

    public int rows() {
        return (int) rows;
    }

    /** Returns the number of shards that have rows. */
    public int filledShards() {
        return filledShards;
    }

    public Columns columns() {
        return hasSparseRows ? new Columns.Indexed(width) : new Columns.Dense(width, 0);
    }

    public List<String> labels() {
        return List.copyOf(byLabel.keySet());
    }

    int[] rowsPerClass(Classes classes) {
        int[] counts = new int[classes.size()];
        byLabel.forEach((label, figures) -> counts[classes.indexOf(label)] += (int) figures[0]);
        return counts;
    }
}
