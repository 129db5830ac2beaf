package dev.perceptron.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.data.Columns;
import dev.perceptron.learn.Cluster;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Shard;
import dev.perceptron.learn.Trainer;
import java.io.IOException;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.util.CollectionAccumulator;
import org.junit.jupiter.api.Test;
import scala.reflect.ClassTag;

/** Training goes on when tasks fail, and when shards are spilled or lost. */
class RetryTest {
    private static final AtomicInteger FAILURES = new AtomicInteger();

    private static <R> R failingOnce(R result) {
        if (TaskContext.get().attemptNumber() == 0) {
            FAILURES.incrementAndGet();
            throw new IllegalStateException("a planned failure");
        }
        return result;
    }

    private record Failing(Cluster inner) implements Cluster {
        @Override
        public int shards() {
            return inner.shards();
        }

        @Override
        public <R extends Serializable> R run(Job<R> job, Merge<R> merge) {
            return inner.run(
                    (index, shard) -> failingOnce(job.run(index, shard)), (a, b) -> failingOnce(merge.merge(a, b)));
        }

        @Override
        public void replace(Job<Shard> job) {
            inner.replace((index, shard) -> failingOnce(job.run(index, shard)));
        }

        @Override
        public void exchange(Job<Map<Integer, Shard>> cut, Join join) {
            inner.exchange(
                    (index, shard) -> failingOnce(cut.run(index, shard)), pieces -> failingOnce(join.join(pieces)));
        }
    }

    private static SparkCluster cluster(Dataset<Row> data) {
        CollectionAccumulator<Packing.Extent> extents =
                data.sparkSession().sparkContext().collectionAccumulator();
        JavaRDD<Serialized<Shard>> shards = data.javaRDD().mapPartitions(rows -> Packing.pack(rows, false, extents));
        return new SparkCluster(shards, width -> new Columns.Dense(width, 0));
    }

    @Test
    void aBroadcastIsDestroyedOnceNoShardCanNeedIt() throws IOException {
        List<Broadcast<?>> jobs = new CopyOnWriteArrayList<>();
        SparkConf settings = new SparkConf()
                .set("spark.ui.enabled", "false")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.driver.bindAddress", "127.0.0.1");
        SparkContext context = new SparkContext("local[2]", "broadcasts", settings) {
            @Override
            public <T> Broadcast<T> broadcast(T value, ClassTag<T> type) {
                Broadcast<T> sent = super.broadcast(value, type);
                if (value instanceof Serialized) {
                    jobs.add(sent);
                }
                return sent;
            }
        };
        try (SparkSession spark = Tables.session("local[2]").getOrCreate()) {
            try (SparkCluster cluster =
                    cluster(Tables.clouds(1, 100, 2, false, 0).frame(spark, 2))) {
                cluster.replace((index, shard) -> shard);
                assertEquals(100, cluster.<Integer>run((index, shard) -> shard.size(), Integer::sum));
                int cached = (Integer) context.getPersistentRDDs().keys().head();
                context.env().blockManager().master().removeRdd(cached, true);
                assertEquals(100, cluster.<Integer>run((index, shard) -> shard.size(), Integer::sum));
                assertEquals(
                        List.of(true, false, false),
                        jobs.stream().map(Broadcast::isValid).toList());
            }
            assertFalse(jobs.get(0).isValid());
        }
    }

    /** Every task fails once, after it has done its work. The cache is too small for a shard, and Kryo is in use. */
    @Test
    void retriedTasksAndSpilledShardsChangeNothing() throws IOException {
        try (SparkSession spark = Tables.session("local[2, 2]")
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .config("spark.storage.unrollMemoryThreshold", Long.MAX_VALUE / 2)
                .getOrCreate()) {
            Dataset<Row> sorted = new Tables(Tables.clouds(1, 3000, 3, false, 100).rows().stream()
                            .sorted(Comparator.comparing(row -> row.getDouble(1)))
                            .toList())
                    .frame(spark, 3);
            Trainer trainer = new Trainer(Options.defaults().withEpochs(3));
            try (SparkCluster cluster = cluster(sorted)) {
                cluster.<Integer>run((index, shard) -> shard.size(), Integer::sum);
                assertTrue(spark.sparkContext()
                        .env()
                        .blockManager()
                        .diskStore()
                        .contains(new RDDBlockId(
                                (Integer) spark.sparkContext()
                                        .getPersistentRDDs()
                                        .keys()
                                        .head(),
                                0)));
                Model retried = trainer.train(new Failing(cluster));
                assertTrue(FAILURES.get() >= 4 * 3);
                Tables.assertSameWeights(
                        new PerceptronClassifier()
                                .setEpochs(3)
                                .setWeightCol("weight")
                                .fit(sorted)
                                .model(),
                        retried);
            }
        }
    }
}
