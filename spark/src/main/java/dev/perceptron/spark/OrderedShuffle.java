package dev.perceptron.spark;

import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * A shuffle whose output order is deterministic: each partition receives its values ordered by source partition,
 * however the tasks are timed. A key holds the destination in its high 32 bits and the source in its low 32 bits, and
 * each partition is sorted by key.
 */
final class OrderedShuffle extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int partitions;

    private OrderedShuffle(int partitions) {
        this.partitions = partitions;
    }

    static <T> Tuple2<Long, T> key(int from, int to, T value) {
        return new Tuple2<>(((long) to << 32) | from, value);
    }

    static <T> JavaRDD<T> send(JavaRDD<Tuple2<Long, T>> keyed, int partitions) {
        return JavaPairRDD.fromJavaRDD(keyed)
                .repartitionAndSortWithinPartitions(new OrderedShuffle(partitions))
                .values();
    }

    @Override
    public int numPartitions() {
        return partitions;
    }

    @Override
    public int getPartition(Object key) {
        return (int) ((Long) key >>> 32);
    }
}
