package dev.perceptron.internal.train.cluster;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Windows;
import dev.perceptron.internal.train.epochs.LabelCounts;
import dev.perceptron.learn.Cluster;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;

/** How many rows of each label some shards have, and how evenly those are spread. */
public final class ShardCounts implements Serializable {
    private static final long serialVersionUID = 1;

    /** A label is spread evenly enough if its shares of the shards vary by about a fifth; this is that squared. */
    private static final double MOST_VARIATION = 0.05;

    /** Shards are equal enough in size if they are worth this share of as many equal ones. */
    private static final double LEAST_EQUALITY = 0.8;

    /** A label's rows, and the sum over the shards of {@code (its rows there)² / (all rows there)}. */
    private record Count(double rows, double squares) implements Serializable {
        Count plus(Count other) {
            return new Count(rows + other.rows, squares + other.squares);
        }
    }

    private final TreeMap<String, Count> byLabel = new TreeMap<>();

    /** The shards that have rows. */
    private final BitSet filled = new BitSet();

    private int width;
    private long rows;
    private double squaredRows;
    private double totalWeight;

    private ShardCounts(int index, PackedShard shard) {
        if (shard.isScaled()) {
            throw new IllegalArgumentException("earlier training has scaled these shards; give each run a new cluster");
        }
        width = shard.width();
        rows = shard.size();
        squaredRows = (double) rows * (double) rows;
        filled.set(index, rows > 0);
        LabelCounts counts = LabelCounts.of(new Windows.InMemory(shard.examples()), Execution.on(1));
        totalWeight = counts.totalWeight();
        counts.rowsByLabel()
                .forEach((label, own) -> byLabel.put(label, new Count(own, (double) own * own / shard.size())));
    }

    /**
     * Counts a cluster's rows. Averaging fails on shards that are sorted by class, and is slow if a few hold most of the
     * rows; so if it {@code mayDeal}, it first has such shards dealt anew.
     */
    public static ShardCounts take(Cluster cluster, boolean mayDeal) {
        ShardCounts census = cluster.shards() == 0
                ? null
                : cluster.run((index, shard) -> new ShardCounts(index, (PackedShard) shard), ShardCounts::plus);
        if (census == null || census.rows == 0) {
            throw LabelCounts.noRows();
        } else if (census.rows > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "the limit is " + Integer.MAX_VALUE + " rows, and there are " + census.rows);
        } else if (mayDeal && !census.isEven()) {
            Repartition.deal(cluster, census.filled.stream().toArray());
        }
        return census;
    }

    private ShardCounts plus(ShardCounts other) {
        width = PackedShard.commonWidth(width, other.width);
        rows += other.rows;
        squaredRows += other.squaredRows;
        totalWeight += other.totalWeight;
        filled.or(other.filled);
        other.byLabel.forEach((label, count) -> byLabel.merge(label, count, Count::plus));
        Labels.requireRoom(byLabel.size());
        return this;
    }

    /** Holds each label's chi-square, from its rows in each shard, against what chance gives. */
    private boolean isEven() {
        double freedom = filledShards() - 1;
        double byChance = freedom + 6 * Math.sqrt(2 * freedom);
        return (double) rows * (double) rows / squaredRows >= LEAST_EQUALITY * filledShards()
                && byLabel.values().stream()
                        .allMatch(label -> (double) rows * label.squares() / label.rows() - label.rows()
                                <= byChance + MOST_VARIATION * label.rows());
    }

    /** Returns the number of shards that have rows. */
    public int filledShards() {
        return filled.cardinality();
    }

    /** Returns what the cluster says that its features are. */
    public Columns columnsOf(Cluster cluster) {
        Columns columns = cluster.columns(width);
        boolean arePlain = !(columns instanceof Columns.Table table)
                || table.columns().stream()
                        .allMatch(column -> (column.features() == 0 || column.role() == Columns.Role.NUMBER)
                                && column.origin() == 0);
        if (columns.width() != width || !arePlain) {
            throw new IllegalArgumentException(
                    "a cluster's columns must be plain numbers, as many as the " + width + " features of its rows");
        }
        return columns;
    }

    public LabelCounts counts() {
        Map<String, Integer> counts = new TreeMap<>();
        byLabel.forEach((label, count) -> counts.put(label, (int) count.rows()));
        return new LabelCounts(counts, totalWeight);
    }
}
