package dev.perceptron.spark;

import dev.perceptron.learn.Cluster;
import dev.perceptron.learn.Shard;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;

/** Runs the library's jobs on an RDD that holds one shard in each partition. */
final class SparkCluster implements Cluster, AutoCloseable {
    private final JavaSparkContext context;
    private JavaRDD<Parcel<Shard>> shards;

    /** The RDDs that {@link #shards} is made from. They stay cached until a job has filled its cache. */
    private final List<JavaRDD<?>> replaced = new ArrayList<>();

    SparkCluster(JavaRDD<Parcel<Shard>> shards) {
        context = JavaSparkContext.fromSparkContext(shards.context());
        this.shards = shards.persist(StorageLevel.MEMORY_AND_DISK());
    }

    @Override
    public int shards() {
        return shards.getNumPartitions();
    }

    @Override
    public <R extends Serializable> R run(Job<R> job, Merge<R> merge) {
        Broadcast<Parcel<Job<R>>> sent = context.broadcast(new Parcel<>(job));
        try {
            JavaRDD<Parcel<R>> results = onEachShard(sent);
            for (int count = shards(); count > 1; count = results.getNumPartitions()) {
                JavaPairRDD<Long, Parcel<R>> addressed = JavaPairRDD.fromJavaRDD(results.mapPartitionsWithIndex(
                        (index, one) -> List.of(Addresses.letter(index, index / FAN_IN, one.next()))
                                .iterator(),
                        false));
                results = Addresses.deliver(addressed, (count - 1) / FAN_IN + 1).mapPartitions(group -> {
                    R merged = group.next().content();
                    while (group.hasNext()) {
                        merged = merge.merge(merged, group.next().content());
                    }
                    return List.of(new Parcel<>(merged)).iterator();
                });
            }
            return results.collect().get(0).content();
        } finally {
            sent.unpersist(false);
            release(replaced);
        }
    }

    private <R> JavaRDD<Parcel<R>> onEachShard(Broadcast<Parcel<Job<R>>> job) {
        return shards.mapPartitionsWithIndex(
                (index, one) -> List.of(new Parcel<>(
                                job.value().content().run(index, one.next().content())))
                        .iterator(),
                false);
    }

    @Override
    public void replace(Job<Shard> job) {
        adopt(onEachShard(context.broadcast(new Parcel<>(job))));
    }

    @Override
    public void exchange(Job<Map<Integer, Shard>> cut, Join join) {
        JavaPairRDD<Long, Parcel<Shard>> pieces = JavaPairRDD.fromJavaRDD(shards.mapPartitionsWithIndex(
                (index, one) -> cut.run(index, one.next().content()).entrySet().stream()
                        .map(piece -> Addresses.letter(index, piece.getKey(), new Parcel<>(piece.getValue())))
                        .iterator(),
                false));
        adopt(Addresses.deliver(pieces, shards()).mapPartitions(arrived -> {
            List<Shard> all = new ArrayList<>();
            arrived.forEachRemaining(piece -> all.add(piece.content()));
            return List.of(new Parcel<>(join.join(all))).iterator();
        }));
    }

    private void adopt(JavaRDD<Parcel<Shard>> next) {
        replaced.add(shards);
        shards = next.persist(StorageLevel.MEMORY_AND_DISK());
    }

    private static void release(List<JavaRDD<?>> cached) {
        cached.forEach(rdd -> rdd.unpersist(false));
        cached.clear();
    }

    @Override
    public void close() {
        replaced.add(shards);
        release(replaced);
    }
}
