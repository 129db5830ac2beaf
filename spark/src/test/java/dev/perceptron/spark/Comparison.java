package dev.perceptron.spark;

import dev.perceptron.files.DataFile;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.classification.LinearSVC;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.classification.OneVsRest;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;

/**
 * How long does a fit take beside Spark's own linear classifiers? All start from one cached DataFrame of 8 partitions in a
 * warm local Spark. A peer runs for the fewest iterations, of a rising list, that reach our accuracy, or else to its end;
 * the search stops once it has taken five times as long as we do.
 */
public final class Comparison {
    private static final int PARTITIONS = 8;
    private static final int[] ITERATIONS = {2, 3, 5, 7, 10, 14, 20, 30, 45, 70, 100};

    private Comparison() {}

    private record Fit(double seconds, double accuracy) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%.2f s (%.2f%%)", seconds, 100 * accuracy);
        }
    }

    public static void main(String[] args) throws IOException {
        try (SparkSession spark = Tables.session("local[*]").getOrCreate()) {
            System.out.println(
                    "Fits from a cached DataFrame of 8 partitions in a warm local Spark: time and held-out accuracy. A peer runs until it"
                            + " reaches our accuracy, ends, or has taken five times as long.\n");
            System.out.println("| data | accuracy on one machine | perceptron | LogisticRegression | LinearSVC |");
            System.out.println("| --- | --- | --- | --- | --- |");
            compare(spark, "MNIST, 10 classes", mnist("train"), mnist("t10k"));
            compare(spark, "400,000 sparse rows, 262,144 columns", words(1, 400_000), words(2, 50_000));
        }
    }

    private static void compare(SparkSession spark, String name, Tables train, Tables test) {
        // The checkpoint keeps the rows out of every task's description.
        Dataset<Row> data = train.frame(spark, PARTITIONS).localCheckpoint().cache();
        Dataset<Row> held = test.frame(spark, PARTITIONS).localCheckpoint();
        data.count();
        Model alone = new Trainer().train(train.dataset());
        Fit ours = best(4, new PerceptronClassifier(), data, held);
        String logistic = peer(limit -> new LogisticRegression().setMaxIter(limit), ours, data, held);
        String svc = peer(
                limit -> alone.planes() == 1
                        ? new LinearSVC().setMaxIter(limit)
                        : new OneVsRest().setClassifier(new LinearSVC().setMaxIter(limit)),
                ours,
                data,
                held);
        System.out.printf(
                Locale.ROOT, "| %s | %.2f%% | %s | %s | %s |%n", name, 100 * test.accuracy(alone), ours, logistic, svc);
        data.unpersist();
    }

    private static String peer(IntFunction<Estimator<?>> withLimit, Fit ours, Dataset<Row> data, Dataset<Row> held) {
        int step = 0;
        Fit fit = best(1, withLimit.apply(ITERATIONS[0]), data, held);
        while (fit.accuracy() < ours.accuracy() && step < ITERATIONS.length - 1) {

            step++;
            fit = best(1, withLimit.apply(ITERATIONS[step]), data, held);
            if (fit.seconds() > 5 * ours.seconds() && fit.accuracy() < ours.accuracy()) {
                return String.format(
                        Locale.ROOT,
                        "**over %.0f×**: %s after %d iterations",
                        Math.floor(fit.seconds() / ours.seconds()),
                        fit,
                        ITERATIONS[step]);
            }
        }
        double seconds = Math.min(
                fit.seconds(),
                best(1, withLimit.apply(ITERATIONS[step]), data, held).seconds());
        return String.format(
                Locale.ROOT,
                "**%.1f×**: %s with a limit of %d iterations",
                seconds / ours.seconds(),
                new Fit(seconds, fit.accuracy()),
                ITERATIONS[step]);
    }

    private static Fit best(int runs, Estimator<?> estimator, Dataset<Row> data, Dataset<Row> held) {
        double seconds = Double.POSITIVE_INFINITY;
        Transformer model = null;
        for (int run = 0; run < runs; run++) {
            long began = System.nanoTime();
            model = estimator.fit(data);
            seconds = Math.min(seconds, (double) (System.nanoTime() - began) / 1e9);
        }
        return new Fit(
                seconds,
                new MulticlassClassificationEvaluator()
                        .setMetricName("accuracy")
                        .evaluate(model.transform(held)));
    }

    private static Tables mnist(String split) throws IOException {
        dev.perceptron.data.Dataset images = DataFile.of(
                        Path.of("../src/main/resources/dev/perceptron/cli/mnist", split + "-images-idx3-ubyte.gz"))
                .read();
        List<Row> rows = new ArrayList<>();
        for (int row = 0; row < images.size(); row++) {
            float[] pixels = images.row(row);
            Vector vector = Vectors.dense(IntStream.range(0, pixels.length)
                    .mapToDouble(j -> pixels[j])
                    .toArray());
            rows.add(RowFactory.create(
                    vector.compressed(), Double.valueOf(images.labelNames().get(images.labelCode(row))), 1.0));
        }
        return new Tables(rows);
    }

    /** Returns rows of about 50 columns with Zipf-like frequencies. A random plane gives the labels, a twentieth of them drawn anew. */
    private static Tables words(long seed, int count) {
        int width = 1 << 18;
        double[] plane = new Random(0).doubles(width, -1, 1).toArray();
        Random random = new Random(seed);
        List<Row> rows = new ArrayList<>();
        for (int row = 0; row < count; row++) {
            int[] indices = random.doubles(60)
                    .mapToInt(u -> (((int) Math.pow(width, u)) * 0x9E3779B1) & (width - 1))
                    .distinct()
                    .sorted()
                    .toArray();
            double[] values = random.doubles(indices.length, 0.1, 1.1).toArray();
            double score = IntStream.range(0, indices.length)
                    .mapToDouble(i -> values[i] * plane[indices[i]])
                    .sum();
            boolean label = random.nextInt(20) == 0 ? random.nextBoolean() : score > 0;
            rows.add(RowFactory.create(Vectors.sparse(width, indices, values), label ? 1.0 : 0.0, 1.0));
        }
        return new Tables(rows);
    }
}
