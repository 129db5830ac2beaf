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

/** The number of rows of each label on a cluster, and statistics of how evenly they are spread over the shards. */
public final class ShardCounts implements Serializable {
    private static final long serialVersionUID = 1;

    /** The limit on the squared coefficient of variation of a label's share across the shards (about 22%, squared). */
    private static final double MAX_VARIATION = 0.05;

    /** The least acceptable value of {@code (Σ size)² / (shards * Σ size²)}, which is 1 for shards of equal size. */
    private static final double MIN_SIZE_BALANCE = 0.8;

    /** A label's row count, and the sum over the shards of {@code (label's rows in the shard)² / (shard size)}. */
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
                .forEach((label, count) -> byLabel.put(label, new Count(count, (double) count * count / shard.size())));
    }

    /**
     * Counts a cluster's rows. If the shards are uneven and {@code mayRepartition} is set, it also redistributes their
     * rows, because averaging fails on shards that are sorted by class, and is slow if a few hold most of the rows.
     */
    public static ShardCounts take(Cluster cluster, boolean mayRepartition) {
        ShardCounts total = cluster.shards() == 0
                ? null
                : cluster.run((index, shard) -> new ShardCounts(index, (PackedShard) shard), ShardCounts::plus);
        if (total == null || total.rows == 0) {
            throw LabelCounts.noRows();
        } else if (total.rows > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "the limit is " + Integer.MAX_VALUE + " rows, and there are " + total.rows);
        } else if (mayRepartition && !total.isEven()) {
            Repartition.redistribute(cluster, total.filled.stream().toArray());
        }
        return total;
    }

    private ShardCounts plus(ShardCounts other) {
        width = PackedShard.commonWidth(width, other.width);
        rows += other.rows;
        squaredRows += other.squaredRows;
        totalWeight += other.totalWeight;
        filled.or(other.filled);
        other.byLabel.forEach((label, count) -> byLabel.merge(label, count, Count::plus));
        Labels.checkClassLimit(byLabel.size());
        return this;
    }

    /**
     * Returns whether the shards have similar sizes and similar label shares. Each label's chi-square statistic may
     * exceed its expected value by six standard deviations, plus an allowance of {@link #MAX_VARIATION} per row.
     */
    private boolean isEven() {
        double degreesOfFreedom = filledShards() - 1;
        double byChance = degreesOfFreedom + 6 * Math.sqrt(2 * degreesOfFreedom);
        return (double) rows * (double) rows / squaredRows >= MIN_SIZE_BALANCE * filledShards()
                && byLabel.values().stream()
                        .allMatch(label -> (double) rows * label.squares() / label.rows() - label.rows()
                                <= byChance + MAX_VARIATION * label.rows());
    }

    /** Returns the number of shards that have rows. */
    public int filledShards() {
        return filled.cardinality();
    }

    /** Returns the columns that the cluster declares, after checking that they are plain numbers of the right width. */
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
