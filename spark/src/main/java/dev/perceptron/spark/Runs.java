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
 * A division of partitions into groups of consecutive ones, with one Spark task for each group. A task merges its
 * group's results before it sends anything. That reduces network traffic, and costs little as long as there are enough
 * tasks for all cores.
 *
 * @param length the number of partitions in a group, a power of two as {@link Cluster#mergeInTree} requires; the last
 *     group may be shorter
 * @param total the number of partitions in all groups
 */
record Runs(int length, int total) implements PartitionCoalescer, Serializable {
    /**
     * The maximum group length. It is small because executors may still be starting when the cores are counted, and
     * large groups would leave their cores idle.
     */
    private static final int MAX_LENGTH = 8;

    /**
     * Returns the longest groups that keep the cores evenly busy: the number of groups is a multiple of the number of
     * cores, or at least four times as large.
     */
    static Runs forCores(int partitions, int cores) {
        int length = MAX_LENGTH;
        while (length > 1 && partitions % (length * cores) != 0 && partitions < 4L * length * cores) {
            length /= 2;
        }
        return new Runs(length, partitions);
    }

    int count() {
        return (total + length - 1) / length;
    }

    /** Applies {@code work} to each element of a group, with its index among all partitions, and merges the results. */
    <T, R> R merge(int group, Iterator<T> elements, BiFunction<Integer, T, R> work, Cluster.Merge<R> merge) {
        int first = group * length;
        return Cluster.mergeInTree(Math.min(length, total - first), i -> work.apply(first + i, take(elements)), merge);
    }

    /** Lazily applies {@code work} to each element of a group, with its index among all partitions. */
    <T, R> Iterator<R> map(int group, Iterator<T> elements, BiFunction<Integer, T, R> work) {
        return IntStream.range(group * length, Math.min(total, (group + 1) * length))
                .mapToObj(index -> work.apply(index, take(elements)))
                .iterator();
    }

    /**
     * Returns the next element. The extra {@code hasNext} matters after the last one: Spark releases its lock on a
     * cached partition only when the iterator has reported its end.
     */
    @SuppressWarnings("ReturnValueIgnored")
    private static <T> T take(Iterator<T> elements) {
        T element = elements.next();
        elements.hasNext();
        return element;
    }

    /** Returns an RDD with one partition for each group. */
    <T> JavaRDD<T> join(JavaRDD<T> partitions) {
        return length == 1 || total == 0
                ? partitions
                : partitions.wrapRDD(partitions.rdd().coalesce(count(), false, Option.apply(this), null));
    }

    @Override
    public PartitionGroup[] coalesce(int maxPartitions, RDD<?> parent) {
        PartitionGroup[] groups = new PartitionGroup[count()];
        Arrays.setAll(groups, group -> new PartitionGroup(Option.empty()));
        for (Partition partition : parent.partitions()) {
            groups[partition.index() / length].partitions().addOne(partition);
        }
        return groups;
    }
}
