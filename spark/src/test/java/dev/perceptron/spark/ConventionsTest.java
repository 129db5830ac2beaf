package dev.perceptron.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.data.Columns;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.classification.OneVsRest;
import org.apache.spark.ml.evaluation.BinaryClassificationEvaluator;
import org.apache.spark.ml.feature.StringIndexer;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spark expects of a classifier: of its classes, its column names and its parameters. */
class ConventionsTest {
    private static SparkSession spark;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        spark = Tables.session("local[2]").getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    private static PerceptronClassifier classifier() {
        return new PerceptronClassifier().setEpochs(3);
    }

    private static double[] numbers(String text) {
        return Arrays.stream(text.split(" ")).mapToDouble(Double::parseDouble).toArray();
    }

    /** Returns rows in which each of up to three labels has a feature of its own. */
    private static Dataset<Row> separable(double... labels) {
        List<Row> rows = new ArrayList<>();
        for (int row = 0; row < 60; row++) {
            double[] values = new double[3];
            values[row % labels.length] = 1;
            rows.add(RowFactory.create(Vectors.dense(values), labels[row % labels.length], 1.0));
        }
        return new Tables(rows).frame(spark, 2);
    }

    private static Dataset<Row> declaring(int classes, Dataset<Row> data) {
        return data.withMetadata(
                "label", NominalAttribute.defaultAttr().withNumValues(classes).toMetadata());
    }

    private static List<Row> column(Dataset<Row> data, String name) {
        return data.select(name).collectAsList();
    }

    private static void assertPredictsLabels(Transformer model, Dataset<Row> data) {
        assertEquals(column(data, "label"), column(model.transform(data), "prediction"));
    }

    private PerceptronModel reloaded(PerceptronModel model) throws IOException {
        String path = folder.resolve("stage").toString();
        model.write().overwrite().save(path);
        return PerceptronModel.load(path);
    }

    @ParameterizedTest
    @CsvSource({"0 2, 0, 3", "1 2, 0, 3", "0 1, 3, 3", "0 2 3, 6, 6", "10 20, 0, 21", "0 150, 200, 200", "1, 3, 3"})
    void labelsKeepTheirPlacesAsInLogisticRegression(String present, int declared, int classes) throws IOException {
        double[] labels = numbers(present);
        Dataset<Row> data = declared > 0 ? declaring(declared, separable(labels)) : separable(labels);
        LogisticRegressionModel peer = new LogisticRegression().setMaxIter(1).fit(data);
        StructType expected = peer.transform(data).schema();
        assertEquals(classes, peer.numClasses());

        PerceptronModel fitted = classifier().fit(data);
        for (PerceptronModel model : List.of(fitted, reloaded(fitted).copy(new ParamMap()))) {
            assertEquals(classes, model.numClasses());
            Dataset<Row> scored = model.transform(data);
            for (String output : List.of("prediction", "rawPrediction")) {
                assertEquals(
                        expected.apply(output).metadata(),
                        scored.schema().apply(output).metadata());
            }
            for (Row row : scored.select("label", "prediction", "rawPrediction").collectAsList()) {
                Vector raw = row.getAs(2);
                assertEquals(row.getDouble(0), row.getDouble(1));
                assertEquals(row.getDouble(0), raw.argmax());
                assertEquals(classes, raw.size());
                assertArrayEquals(
                        labels,
                        IntStream.range(0, classes)
                                .filter(c -> raw.apply(c) > -Double.MAX_VALUE)
                                .asDoubleStream()
                                .toArray());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1 1", "10 20 2000000", "0 2147483647"})
    void codesArePredictedAsThemselvesAndScoredInTheirOrder(String present) throws IOException {
        double[] labels = numbers(present);
        Dataset<Row> data = separable(labels);
        PerceptronModel model = reloaded(classifier().fit(data));
        assertEquals(labels.length, model.numClasses());
        Dataset<Row> scored = model.transform(data);
        assertTrue(
                Attribute.fromStructField(scored.schema().apply("prediction")).isNumeric());
        assertEquals(
                labels.length,
                AttributeGroup.fromStructField(scored.schema().apply("rawPrediction"))
                        .size());
        for (Row row : scored.select("label", "prediction", "rawPrediction").collectAsList()) {
            assertEquals(row.getDouble(0), row.getDouble(1));
            assertEquals(row.getDouble(0), labels[row.<Vector>getAs(2).argmax()]);
        }
    }

    @Test
    void anEvaluatorTakesTheScoreOfAnAbsentClass() {
        PerceptronModel model = classifier().fit(declaring(2, separable(0)));
        assertEquals(0.5, new BinaryClassificationEvaluator().evaluate(model.transform(separable(0, 1))));
    }

    @ParameterizedTest
    @CsvSource({"0 2, 2", "-1 1, -1"})
    void aLabelOutsideItsMetadataIsRefused(String present, int outside) {
        Dataset<Row> data = declaring(2, separable(numbers(present)));
        assertEquals(
                "a row's label is " + outside + ", and the column's metadata allows 0 to 1",
                assertThrows(IllegalArgumentException.class, () -> classifier().fit(data))
                        .getMessage());
    }

    @Test
    void aStageWithoutDefaultsOrDeclaredClassesLoads() throws IOException {
        Dataset<Row> data = separable(0, 2);
        Files.writeString(
                Files.createDirectories(folder.resolve("metadata")).resolve("part-00000"),
                """
                {"class":"dev.perceptron.spark.PerceptronModel","timestamp":0,"sparkVersion":"4.0.1","uid":"perceptron_1",\
                "paramMap":{"epochs":3,"weightCol":"weight","oneBased":false},"defaultParamMap":{"labelCol":"label"}}
                """);
        classifier().fit(data).saveFile(spark, folder.resolve("model.json").toString());
        PerceptronModel model = PerceptronModel.load(folder.toString());
        assertEquals(3, model.numClasses());
        assertPredictsLabels(model, data);
    }

    @Test
    void oneVsRestUsesWeightsAndNeverPredictsAnAbsentClass() {
        // Most rows have the wrong label, and weight 0. No row has class 1.
        Dataset<Row> right = separable(0, 2, 3);
        Dataset<Row> wrong = separable(2, 3, 0).withColumn("weight", expr("0.0d"));
        Dataset<Row> data = right.union(wrong).union(wrong);
        assertPredictsLabels(
                new OneVsRest()
                        .setWeightCol("weight")
                        .setClassifier(classifier())
                        .fit(data),
                right);
    }

    @ParameterizedTest
    @ValueSource(strings = {"`a.%s`", "row.%s", "%S", "ROW.%S"})
    void columnsAreFoundAsInAQuery(String form) throws IOException {
        Dataset<Row> plain = declaring(4, Tables.clouds(1, 200, 3, false, 0).frame(spark, 2));
        Dataset<Row> data = form.contains("`")
                ? plain.toDF("a.features", "a.label", "a.weight")
                : form.contains(".") ? plain.selectExpr("struct(features, label, weight) as row") : plain;
        PerceptronModel expected = classifier().setWeightCol("weight").fit(plain);
        PerceptronModel model = reloaded(classifier()
                .setFeaturesCol(form.formatted("features"))
                .setLabelCol(form.formatted("label"))
                .setWeightCol(form.formatted("weight"))
                .fit(data));
        assertEquals(4, model.numClasses());
        assertEquals(
                column(expected.transform(plain), "rawPrediction"), column(model.transform(data), "rawPrediction"));
    }

    @ParameterizedTest
    @CsvSource({"true, IS.BIG", "false, is.big", "false, `is.big`"})
    void theProgramTakesDottedAndNestedColumns(boolean isNested, String given) {
        Dataset<Row> table = spark.range(0, 40, 1, 2)
                .select(
                        expr("id % 2 * 5").as("sepal.width"),
                        expr("named_struct('x', id % 3, 'y`', id % 5)").as("at"),
                        isNested
                                ? expr("named_struct('big', id % 2)").as("is")
                                : expr("id % 2").as("is.big"));
        PerceptronModel model = TrainFromParquet.train(table, given);
        assertEquals(
                List.of("sepal.width", "at.x", "at.y`", "is.big"),
                ((Columns.Table) model.model().columns())
                        .columns().stream().map(Columns.Column::name).toList());
        assertEquals("1", model.model().predict(Map.of("sepal.width", 5, "at.x", 1, "at.y`", 2)));
        assertEquals("0", model.model().predict(Map.of("sepal.width", 0, "at.x", 1, "at.y`", 2)));
    }

    @Test
    void theProgramTakesOneVectorWithADottedName() {
        Dataset<Row> data = separable(0, 1);
        PerceptronModel model = TrainFromParquet.train(data.drop("weight").toDF("a.features", "a.label"), "a.label");
        assertPredictsLabels(model.setFeaturesCol("features"), data);
    }

    @Test
    void anotherOrderIsRefusedInAnySpelling() {
        Dataset<Row> table = spark.range(0, 40, 1, 2).selectExpr("id % 2 as `a.b`", "id % 3 as c", "id % 2 as label");
        VectorAssembler assembler = new VectorAssembler().setOutputCol("features");
        PerceptronModel model = classifier()
                .fit(assembler.setInputCols(new String[] {"`a.b`", "c"}).transform(table));
        Dataset<Row> swapped =
                assembler.setInputCols(new String[] {"`C`", "`A.B`"}).transform(table);
        assertTrue(assertThrows(IllegalArgumentException.class, () -> model.transform(swapped))
                .getMessage()
                .contains("'C', where the model has 'a.b'"));
    }

    @Test
    void theDefaultsAreTheLibrarys() {
        PerceptronClassifier classifier = new PerceptronClassifier();
        assertEquals(
                List.of("oneBased", "weightCol"),
                Arrays.stream(classifier.params())
                        .filter(param -> !classifier.hasDefault(param))
                        .map(param -> param.name())
                        .toList());
        assertEquals("averaged", classifier.getOrDefault(classifier.rule()));
        assertEquals(-1, classifier.getOrDefault(classifier.epochs()));
        assertEquals(1L, classifier.getOrDefault(classifier.seed()));
        PerceptronModel model =
                classifier.fit(Tables.clouds(1, 10_000, 2, true, 0).frame(spark, 2));
        assertEquals(Options.defaults().with(Option.SHARDS, "2"), model.model().options());
        assertEquals(1.0, model.getOrDefault(model.rate()));
    }

    @Test
    void aBadValueIsRefusedWhenItIsSet() {
        PerceptronClassifier classifier = new PerceptronClassifier();
        Map<String, List<?>> bad = Map.of(
                "rule", List.of("batch", "voted"),
                "multiclass", List.of("all"),
                "epochs", List.of(0, -2),
                "rate", List.of(0.0, -1.0, Double.NaN),
                "init", List.of("ones"),
                "scale", List.of("0", "big"),
                "margin", List.of(-0.5),
                "l1", List.of(-1.0),
                "l2", List.of(Double.POSITIVE_INFINITY),
                "classWeight", List.of("equal"));
        bad.forEach((name, values) -> values.forEach(value -> {
            assertEquals(
                    classifier.uid() + " parameter " + name + " given invalid value " + value + ".",
                    assertThrows(IllegalArgumentException.class, () -> classifier.set(classifier.getParam(name), value))
                            .getMessage());
            assertFalse(classifier.isSet(classifier.getParam(name)));
        }));
    }

    @ParameterizedTest
    @CsvSource({"missing, FIELD_NOT_FOUND", "text, must be of type numeric"})
    void aBadWeightColumnStopsAPipelineBeforeItsFirstStage(String weight, String message) {
        // The indexer would fail with another error if it read a row.
        Dataset<Row> data = separable(0, 1)
                .select(
                        col("features"),
                        expr("string(raise_error('a stage ran'))").as("text"));
        Pipeline pipeline = new Pipeline().setStages(new PipelineStage[] {
            new StringIndexer().setInputCol("text").setOutputCol("label"),
            classifier().setWeightCol(weight)
        });
        assertTrue(assertThrows(IllegalArgumentException.class, () -> pipeline.fit(data))
                .getMessage()
                .contains(message));
    }
}
