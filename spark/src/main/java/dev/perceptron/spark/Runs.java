package dev.perceptron.spark;

import dev.perceptron.learn.Cluster;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import scala.Option;

/**
 * Gives each task a run of neighbouring partitions. It merges their results before it sends any, which saves far more
 * than it costs while there are enough tasks for all cores.
 *
 * @param length the partitions in a run, a power of two; the last run may be shorter
 * @param total the partitions in all runs
 */
record Runs(int length, int total) implements PartitionCoalescer, Serializable {
    /** Executors may still be starting when the cores are counted, so runs stay short. */
    private static final int LONGEST = 8;

    /** Returns the longest runs that keep the cores evenly busy. */
    static Runs forCores(int partitions, int cores) {
        int length = LONGEST;
        while (length > 1 && partitions % (length * cores) != 0 && partitions < 4L * length * cores) {
            length /= 2;
        }
        return new Runs(length, partitions);
    }

    int count() {
        return (total + length - 1) / length;
    }

    /** Merges what {@code work} makes of the elements of a run, given their numbers among all. */
    <T, R> R merge(int run, Iterator<T> elements, BiFunction<Integer, T, R> work, Cluster.Merge<R> merge) {
        int first = run * length;
        return Cluster.mergeInTree(Math.min(length, total - first), i -> work.apply(first + i, take(elements)), merge);
    }

    /** Returns what {@code work} makes of the elements of a run, given their numbers among all, one at a time. */
    <T, R> Iterator<R> map(int run, Iterator<T> elements, BiFunction<Integer, T, R> work) {
        return IntStream.range(run * length, Math.min(total, (run + 1) * length))
                .mapToObj(index -> work.apply(index, take(elements)))
                .iterator();
    }

    /** Spark lets go of a cached partition only when its iterator has been asked past the end. */
    @SuppressWarnings("ReturnValueIgnored")
    private static <T> T take(Iterator<T> elements) {
        T element = elements.next();
        elements.hasNext();
        return element;
    }

    /** Returns an RDD with a partition for each run. */
    <T> JavaRDD<T> join(JavaRDD<T> partitions) {
        return length == 1 || total == 0
                ? partitions
                : partitions.wrapRDD(partitions.rdd().coalesce(count(), false, Option.apply(this), null));
    }

    @Override
    public PartitionGroup[] coalesce(int most, RDD<?> parent) {
        PartitionGroup[] groups = new PartitionGroup[count()];
        Arrays.setAll(groups, run -> new PartitionGroup(Option.empty()));
        for (Partition partition : parent.partitions()) {
            groups[partition.index() / length].partitions().addOne(partition);
        }
        return groups;
    }
}
