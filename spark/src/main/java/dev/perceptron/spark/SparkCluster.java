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

/** Runs the library's jobs on a cached RDD of shards. */
final class SparkCluster implements Cluster, AutoCloseable {
    /** The most results that one task fetches, and that the driver does. */
    private static final int INTO_A_TASK = 16;

    private static final int INTO_THE_DRIVER = 2;

    private final JavaSparkContext context;
    private final Runs runs;
    private final IntFunction<Columns> columns;

    /** Each partition holds a run of shards. */
    private JavaRDD<Serialized<Shard>> shards;

    /** The RDDs that {@link #shards} is made from. They stay cached until a job has filled its cache. */
    private final List<JavaRDD<?>> replaced = new ArrayList<>();

    /** The jobs that {@link #shards} is made with. They are kept until the end, since a lost shard is made again. */
    private final List<Broadcast<?>> lineage = new ArrayList<>();

    /** Takes an RDD with one shard in each partition. */
    SparkCluster(JavaRDD<Serialized<Shard>> given, IntFunction<Columns> columns) {
        this.columns = columns;
        context = JavaSparkContext.fromSparkContext(given.context());
        runs = Runs.forCores(given.getNumPartitions(), context.defaultParallelism());
        shards = runs.join(given).persist(StorageLevel.MEMORY_AND_DISK());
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
        Broadcast<Serialized<Job<R>>> sent = context.broadcast(new Serialized<>(job));
        try {
            Runs own = runs; // a task must not capture this object
            JavaRDD<Serialized<R>> results = shards.mapPartitionsWithIndex(
                    (run, held) -> Serialized.only(own.merge(
                            run, held, (index, shard) -> sent.value().content().run(index, shard.content()), merge)),
                    false);
            while (results.getNumPartitions() > INTO_THE_DRIVER) {
                results = mergeNeighbours(results, merge);
            }
            List<Serialized<R>> last = results.collect();
            return Cluster.mergeInTree(last.size(), i -> last.get(i).content(), merge);
        } finally {
            sent.destroy();
            release(replaced);
        }
    }

    private static <R> JavaRDD<Serialized<R>> mergeNeighbours(JavaRDD<Serialized<R>> results, Merge<R> merge) {
        Runs groups = new Runs(INTO_A_TASK, results.getNumPartitions());
        JavaRDD<Tuple2<Long, Serialized<R>>> keyed = results.mapPartitionsWithIndex(
                (index, one) -> List.of(OrderedShuffle.key(index, index / INTO_A_TASK, one.next()))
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
        Broadcast<Serialized<Job<Shard>>> sent = context.broadcast(new Serialized<>(job));
        lineage.add(sent);
        Runs own = runs;
        adopt(shards.mapPartitionsWithIndex(
                (run, held) -> own.map(
                        run,
                        held,
                        (index, shard) ->
                                new Serialized<>(sent.value().content().run(index, shard.content()))),
                false));
    }

    @Override
    public void exchange(Job<Map<Integer, Shard>> cut, Join join) {
        Runs own = runs;
        JavaRDD<Tuple2<Long, Serialized<Shard>>> keyed = shards.mapPartitionsWithIndex(
                        (run, held) ->
                                own.map(run, held, (index, shard) -> cut.run(index, shard.content()).entrySet().stream()
                                        .map(piece -> OrderedShuffle.key(
                                                index, piece.getKey(), new Serialized<>(piece.getValue())))
                                        .toList()),
                        false)
                .flatMap(List::iterator);
        adopt(runs.join(OrderedShuffle.send(keyed, shards()).mapPartitions(arrived -> {
            List<Shard> pieces = new ArrayList<>();
            arrived.forEachRemaining(piece -> pieces.add(piece.content()));
            return Serialized.only(join.join(pieces));
        })));
    }

    private void adopt(JavaRDD<Serialized<Shard>> next) {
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
