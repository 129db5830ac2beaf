package dev.perceptron.spark;

import java.io.IOException;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The jar's program for {@code spark-submit}: trains on a Parquet table of numbers or vectors, and writes a model file. */
public final class TrainFromParquet {
    private TrainFromParquet() {}

    /** Takes the table, its label column and the model file. Every other column is a feature. */
    public static void main(String[] args) throws IOException {
        if (args.length != 3) {
            throw new IllegalArgumentException("the arguments are TABLE LABEL_COLUMN MODEL_FILE");
        }
        try (SparkSession spark = SparkSession.builder().appName("perceptron").getOrCreate()) {
            Dataset<Row> table = spark.read().parquet(args[0]);
            String features = Identifiable.randomUID("features");
            Dataset<Row> assembled = new VectorAssembler()
                    .setInputCols(table.drop(args[1]).columns())
                    .setOutputCol(features)
                    .transform(table);
            new PerceptronClassifier()
                    .setFeaturesCol(features)
                    .setLabelCol(args[1])
                    .fit(assembled)
                    .saveFile(spark, args[2]);
        }
    }
}
