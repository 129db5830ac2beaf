package dev.perceptron.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perceptron.learn.LinearModel;
import dev.perceptron.learn.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Seeded rows, as Spark and as the library take them. */
record Tables(List<Row> rows) {
    static final StructType SCHEMA = new StructType()
            .add("features", SQLDataTypes.VectorType())
            .add("label", DataTypes.DoubleType)
            .add("weight", DataTypes.DoubleType);

    static SparkSession.Builder session(String master) {
        return SparkSession.builder()
                .master(master)
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.shuffle.partitions", 4);
    }

    /** Returns overlapping clouds round {@code offset}, with most of the values left out if {@code sparse}. */
    static Tables clouds(long seed, int count, int classes, boolean sparse, double offset) {
        int width = 40;
        double[] centres = new Random(0).doubles((long) classes * width).toArray();
        Random random = new Random(seed);
        List<Row> rows = new ArrayList<>();
        for (int row = 0; row < count; row++) {
            int label = random.nextInt(classes);
            double[] values = new double[width];
            Arrays.setAll(
                    values,
                    j -> sparse && random.nextInt(6) > 0
                            ? 0
                            : (float) (offset + centres[label * width + j] + 0.7 * random.nextGaussian()));
            Vector vector = sparse ? Vectors.dense(values).toSparse() : Vectors.dense(values);
            rows.add(RowFactory.create(vector, (double) label, 0.5 + random.nextInt(3)));
        }
        return new Tables(rows);
    }

    /** Cuts the rows into even stretches, as the option {@code shards} does. */
    Dataset<Row> frame(SparkSession spark, int partitions) {
        return spark.createDataFrame(
                JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(rows, partitions), SCHEMA);
    }

    dev.perceptron.data.Dataset dataset() {
        int[][] indices = new int[rows.size()][];
        float[][] values = new float[rows.size()][];
        for (int row = 0; row < indices.length; row++) {
            Features features = Features.of(rows.get(row).<Vector>getAs(0).toSparse(), false);
            indices[row] = features.indices();
            values[row] = features.values();
        }
        return dev.perceptron.data.Dataset.sparse(rows.get(0).<Vector>getAs(0).size(), indices, values)
                .withLabels(
                        rows.stream().mapToInt(row -> (int) row.getDouble(1)).toArray());
    }

    double accuracy(Model model) {
        return model.evaluate(dataset()).accuracy();
    }

    static void assertSameWeights(Model expected, Model actual) {
        assertEquals(expected.classes(), actual.classes());
        for (int plane = 0; plane < expected.planes(); plane++) {
            assertArrayEquals(((LinearModel) expected).weights(plane), ((LinearModel) actual).weights(plane));
            assertEquals(((LinearModel) expected).bias(plane), ((LinearModel) actual).bias(plane));
        }
    }
}
