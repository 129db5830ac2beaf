package dev.perceptron.spark;

import java.io.IOException;
import java.util.List;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.SQLDataTypes;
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
            ModelFiles.checkReplaceable(spark, args[2]);
            Dataset<Row> table = spark.read().parquet(args[0]);
            if (!List.of(table.columns()).contains(args[1])) {
                throw new IllegalArgumentException(
                        "the table has no column '" + args[1] + "', but " + String.join(", ", table.columns()));
            }
            String[] columns = table.drop(args[1]).columns();
            boolean isOneVector = columns.length == 1
                    && table.schema().apply(columns[0]).dataType().equals(SQLDataTypes.VectorType());
            String features = isOneVector ? columns[0] : Identifiable.randomUID("features");
            Dataset<Row> assembled = isOneVector
                    ? table
                    : new VectorAssembler()
                            .setInputCols(columns)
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
