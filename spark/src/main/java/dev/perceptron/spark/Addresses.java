package dev.perceptron.spark;

import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** Sends values from partition to partition, so that they arrive in the order of their senders, however tasks are timed. */
final class Addresses extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int partitions;

    private Addresses(int partitions) {
        this.partitions = partitions;
    }

    static <T> Tuple2<Long, T> letter(int from, int to, T value) {
        return new Tuple2<>(((long) to << 32) | from, value);
    }

    static <T> JavaRDD<T> deliver(JavaRDD<Tuple2<Long, T>> letters, int partitions) {
        return JavaPairRDD.fromJavaRDD(letters)
                .repartitionAndSortWithinPartitions(new Addresses(partitions))
                .values();
    }

    @Override
    public int numPartitions() {
        return partitions;
    }

    @Override
    public int getPartition(Object address) {
        return (int) ((Long) address >>> 32);
    }
}
