package dev.perceptron.spark;

import dev.perceptron.data.Columns;
import dev.perceptron.learn.Cluster;
import dev.perceptron.learn.Shard;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** A {@link Cluster} that keeps its shards in a cached RDD, and runs each of the library's jobs as a Spark job. */
final class SparkCluster implements Cluster, AutoCloseable {
    /** The maximum number of results that one task fetches and merges. */
    private static final int TASK_FAN_IN = 16;

    /** The maximum number of results that the driver fetches and merges. */
    private static final int DRIVER_FAN_IN = 2;

    private final JavaSparkContext context;
    private final Runs runs;
    private final IntFunction<Columns> columns;

    /** The shards. Each partition holds one group of them; see {@link Runs}. */
    private JavaRDD<Serialized<Shard>> shards;

    /**
     * The earlier RDDs that {@link #shards} is computed from. They stay cached until a job has computed and cached it.
     */
    private final List<JavaRDD<?>> replaced = new ArrayList<>();

    /**
     * The broadcast jobs in the lineage of {@link #shards}. They are kept until {@link #close}, because Spark needs
     * them to recompute a lost shard.
     */
    private final List<Broadcast<?>> lineage = new ArrayList<>();

    /** Takes an RDD with one shard in each partition. */
    SparkCluster(JavaRDD<Serialized<Shard>> partitions, IntFunction<Columns> columns) {
        this.columns = columns;
        context = JavaSparkContext.fromSparkContext(partitions.context());
        runs = Runs.forCores(partitions.getNumPartitions(), context.defaultParallelism());
        shards = runs.join(partitions).persist(StorageLevel.MEMORY_AND_DISK());
    }

    @Override
    public Columns columns(int width) {
        return columns.apply(width);
    }

    @Override
    public int shards() {
        return runs.total();
    }

    @Override
    public <R extends Serializable> R run(Job<R> job, Merge<R> merge) {
        Broadcast<Serialized<Job<R>>> broadcast = context.broadcast(new Serialized<>(job));
        try {
            Runs groups = runs; // a local, so that the closure does not capture this unserialisable object
            JavaRDD<Serialized<R>> results = shards.mapPartitionsWithIndex(
                    (group, groupShards) -> Serialized.only(groups.merge(
                            group,
                            groupShards,
                            (index, shard) -> broadcast.value().content().run(index, shard.content()),
                            merge)),
                    false);
            while (results.getNumPartitions() > DRIVER_FAN_IN) {
                results = mergeNeighbours(results, merge);
            }
            List<Serialized<R>> last = results.collect();
            return Cluster.mergeInTree(last.size(), i -> last.get(i).content(), merge);
        } finally {
            broadcast.destroy();
            release(replaced);
        }
    }

    private static <R> JavaRDD<Serialized<R>> mergeNeighbours(JavaRDD<Serialized<R>> results, Merge<R> merge) {
        Runs groups = new Runs(TASK_FAN_IN, results.getNumPartitions());
        JavaRDD<Tuple2<Long, Serialized<R>>> keyed = results.mapPartitionsWithIndex(
                (index, result) -> List.of(OrderedShuffle.key(index, index / TASK_FAN_IN, result.next()))
                        .iterator(),
                false);
        return OrderedShuffle.send(keyed, groups.count())
                .mapPartitionsWithIndex(
                        (group, arrived) -> Serialized.only(
                                groups.merge(group, arrived, (index, result) -> result.content(), merge)),
                        false);
    }

    @Override
    public void replace(Job<Shard> job) {
        Broadcast<Serialized<Job<Shard>>> broadcast = context.broadcast(new Serialized<>(job));
        lineage.add(broadcast);
        Runs groups = runs;
        replaceShards(shards.mapPartitionsWithIndex(
                (group, groupShards) -> groups.map(
                        group,
                        groupShards,
                        (index, shard) ->
                                new Serialized<>(broadcast.value().content().run(index, shard.content()))),
                false));
    }

    @Override
    public void exchange(Job<Map<Integer, Shard>> cut, Join join) {
        Runs groups = runs;
        JavaRDD<Tuple2<Long, Serialized<Shard>>> keyed = shards.mapPartitionsWithIndex(
                        (group, groupShards) -> groups.map(
                                group,
                                groupShards,
                                (index, shard) -> cut.run(index, shard.content()).entrySet().stream()
                                        .map(piece -> OrderedShuffle.key(
                                                index, piece.getKey(), new Serialized<>(piece.getValue())))
                                        .toList()),
                        false)
                .flatMap(List::iterator);
        replaceShards(runs.join(OrderedShuffle.send(keyed, shards()).mapPartitions(arrived -> {
            List<Shard> pieces = new ArrayList<>();
            arrived.forEachRemaining(piece -> pieces.add(piece.content()));
            return Serialized.only(join.join(pieces));
        })));
    }

    private void replaceShards(JavaRDD<Serialized<Shard>> next) {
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
        lineage.forEach(Broadcast::destroy);
        lineage.clear();
    }
}
