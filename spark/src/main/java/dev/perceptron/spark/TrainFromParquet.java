package dev.perceptron.spark;

import java.io.IOException;
import java.util.stream.Stream;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * The main class for {@code spark-submit}. It trains on a Parquet table of numbers or vectors, and writes a model file.
 */
public final class TrainFromParquet {
    private TrainFromParquet() {}

    /**
     * Takes three arguments: the table's path, the name of its label column, and the model file's path. Every other
     * column is a feature.
     */
    public static void main(String[] args) throws IOException {
        if (args.length != 3) {
            throw new IllegalArgumentException("the arguments are TABLE LABEL_COLUMN MODEL_FILE");
        }
        try (SparkSession spark = SparkSession.builder().appName("perceptron").getOrCreate()) {
            ModelFiles.checkReplaceable(spark, args[2]);
            train(spark.read().parquet(args[0]), args[1]).saveFile(spark, args[2]);
        }
    }

    static PerceptronModel train(Dataset<Row> nested, String labelName) {
        Dataset<Row> table = nested.select(leaves(nested.schema(), "").toArray(Column[]::new));
        String wanted = ColumnNames.key(ColumnNames.unquoted(labelName));
        String label = Stream.of(table.columns())
                .filter(name -> ColumnNames.key(name).equals(wanted))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "the table has no column '" + labelName + "', but " + String.join(", ", table.columns())));
        String[] columns = Stream.of(table.columns())
                .filter(name -> !name.equals(label))
                .map(ColumnNames::quoted)
                .toArray(String[]::new);
        PerceptronClassifier classifier = new PerceptronClassifier().setLabelCol(ColumnNames.quoted(label));
        if (columns.length == 1
                && ColumnNames.field(table.schema(), columns[0]).dataType().equals(SQLDataTypes.VectorType())) {
            return classifier.setFeaturesCol(columns[0]).fit(table);
        }
        String features = Identifiable.randomUID("features");
        return classifier
                .setFeaturesCol(features)
                .fit(new VectorAssembler()
                        .setInputCols(columns)
                        .setOutputCol(features)
                        .transform(table));
    }

    /** Returns the columns, with each struct replaced by its fields under names such as {@code struct.field}. */
    private static Stream<Column> leaves(StructType schema, String prefix) {
        return Stream.of(schema.fields()).flatMap(field -> {
            String path = prefix + ColumnNames.quoted(field.name());
            return field.dataType() instanceof StructType struct
                    ? leaves(struct, path + ".")
                    : Stream.of(new Column(path).as(ColumnNames.unquoted(path), field.metadata()));
        });
    }
}
