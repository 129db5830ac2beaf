package dev.perceptron.spark;

import dev.perceptron.learn.Cluster;
import dev.perceptron.learn.Shard;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** Runs the library's jobs on a cached RDD of shards. */
final class SparkCluster implements Cluster, AutoCloseable {
    /** The most results that one task fetches, and that the driver does. */
    private static final int INTO_A_TASK = 16;

    private static final int INTO_THE_DRIVER = 2;

    private final JavaSparkContext context;
    private final Runs runs;

    /** Each partition holds a run of shards. */
    private JavaRDD<Parcel<Shard>> shards;

    /** The RDDs that {@link #shards} is made from. They stay cached until a job has filled its cache. */
    private final List<JavaRDD<?>> replaced = new ArrayList<>();

    /** Takes an RDD with one shard in each partition. */
    SparkCluster(JavaRDD<Parcel<Shard>> given) {
        context = JavaSparkContext.fromSparkContext(given.context());
        runs = Runs.forCores(given.getNumPartitions(), context.defaultParallelism());
        shards = runs.join(given).persist(StorageLevel.MEMORY_AND_DISK());
    }

    @Override
    public int shards() {
        return runs.total();
    }

    @Override
    public <R extends Serializable> R run(Job<R> job, Merge<R> merge) {
        Broadcast<Parcel<Job<R>>> sent = context.broadcast(new Parcel<>(job));
        try {
            Runs own = runs; // a task must not capture this object
            JavaRDD<Parcel<R>> results = shards.mapPartitionsWithIndex(
                    (run, held) -> Parcel.only(own.merge(
                            run, held, (index, shard) -> sent.value().content().run(index, shard.content()), merge)),
                    false);
            while (results.getNumPartitions() > INTO_THE_DRIVER) {
                results = mergeNeighbours(results, merge);
            }
            List<Parcel<R>> last = results.collect();
            return Cluster.mergeInTree(last.size(), i -> last.get(i).content(), merge);
        } finally {
            sent.unpersist(false);
            release(replaced);
        }
    }

    private static <R> JavaRDD<Parcel<R>> mergeNeighbours(JavaRDD<Parcel<R>> results, Merge<R> merge) {
        Runs groups = new Runs(INTO_A_TASK, results.getNumPartitions());
        JavaRDD<Tuple2<Long, Parcel<R>>> letters = results.mapPartitionsWithIndex(
                (index, one) -> List.of(Addresses.letter(index, index / INTO_A_TASK, one.next()))
                        .iterator(),
                false);
        return Addresses.deliver(letters, groups.count())
                .mapPartitionsWithIndex(
                        (group, arrived) ->
                                Parcel.only(groups.merge(group, arrived, (index, result) -> result.content(), merge)),
                        false);
    }

    @Override
    public void replace(Job<Shard> job) {
        Broadcast<Parcel<Job<Shard>>> sent = context.broadcast(new Parcel<>(job));
        Runs own = runs;
        adopt(shards.mapPartitionsWithIndex(
                (run, held) -> own.map(
                        run,
                        held,
                        (index, shard) -> new Parcel<>(sent.value().content().run(index, shard.content()))),
                false));
    }

    @Override
    public void exchange(Job<Map<Integer, Shard>> cut, Join join) {
        Runs own = runs;
        JavaRDD<Tuple2<Long, Parcel<Shard>>> letters = shards.mapPartitionsWithIndex(
                        (run, held) ->
                                own.map(run, held, (index, shard) -> cut.run(index, shard.content()).entrySet().stream()
                                        .map(piece ->
                                                Addresses.letter(index, piece.getKey(), new Parcel<>(piece.getValue())))
                                        .toList()),
                        false)
                .flatMap(List::iterator);
        adopt(runs.join(Addresses.deliver(letters, shards()).mapPartitions(arrived -> {
            List<Shard> pieces = new ArrayList<>();
            arrived.forEachRemaining(piece -> pieces.add(piece.content()));
            return Parcel.only(join.join(pieces));
        })));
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
