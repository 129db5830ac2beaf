package dev.perceptron.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.data.Columns;
import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.evaluation.BinaryClassificationEvaluator;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.ml.tuning.CrossValidatorModel;
import org.apache.spark.ml.tuning.ParamGridBuilder;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalModeTest {
    private static final Options IN_ORDER =
            Options.defaults().withShuffle(false).with(Option.SCALE, "none").withEpochs(3);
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

    private static PerceptronClassifier inOrder() {
        return new PerceptronClassifier().setShuffle(false).setScale("none").setEpochs(3);
    }

    private static double[] predictions(Transformer model, Dataset<Row> data) {
        return model.transform(data).select("prediction").collectAsList().stream()
                .mapToDouble(row -> row.getDouble(0))
                .toArray();
    }

    private static double[] predictions(Model model, Tables data) {
        return Arrays.stream(model.predict(data.dataset()))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({
        "2, false, 1, classic, joint",
        "2, true, 3, averaged, joint",
        "5, false, 8, averaged, joint",
        "4, true, 19, averaged, ovr",
        "3, true, 35, averaged, joint",
        "3, false, 3, classic, joint"
    })
    void givesTheWeightsOfShardsOnOneMachine(int classes, boolean sparse, int shards, String rule, String multiclass) {
        Tables data = Tables.clouds(1, 2003, classes, sparse, 0);
        Options options = IN_ORDER.withShards(shards).with(Option.RULE, rule).with(Option.MULTICLASS, multiclass);
        PerceptronModel model =
                inOrder().setRule(rule).setMulticlass(multiclass).fit(data.frame(spark, shards));
        Tables.assertSameWeights(new Trainer(options).train(data.dataset()), model.model());
        assertArrayEquals(predictions(model.model(), data), predictions(model, data.frame(spark, 2)));
        assertTrue(spark.sparkContext().getPersistentRDDs().isEmpty());
    }

    @Test
    void weightsPenaltiesAndARandomStartWorkAsOnOneMachine() {
        Tables data = Tables.clouds(2, 1500, 3, false, 0);
        float[] weights = new float[1500];
        IntStream.range(0, weights.length)
                .forEach(row -> weights[row] = (float) data.rows().get(row).getDouble(2));
        Options options = IN_ORDER.withShards(4)
                .withL1(1e-4)
                .withL2(1e-5)
                .withRate(0.1)
                .withMargin(2)
                .withSeed(7)
                .with(Option.INIT, "random")
                .with(Option.CLASS_WEIGHT, "balanced");
        PerceptronClassifier classifier = inOrder()
                .setL1(1e-4)
                .setL2(1e-5)
                .setRate(0.1)
                .setMargin(2)
                .setSeed(7)
                .setInit("random")
                .setClassWeight("balanced")
                .setWeightCol("weight");
        Tables.assertSameWeights(
                new Trainer(options).train(data.dataset().withWeights(weights)),
                classifier.fit(data.frame(spark, 4)).model());
    }

    @Test
    void sortedAndEmptyPartitionsOfFarOffColumnsTrainWell() {
        Tables data = Tables.clouds(3, 12_000, 4, false, 1000);
        Tables test = Tables.clouds(4, 5000, 4, false, 1000);
        double alone = test.accuracy(new Trainer().train(data.dataset()));
        Tables sorted = new Tables(data.rows().stream()
                .sorted(Comparator.comparing(row -> row.getDouble(1)))
                .toList());
        Dataset<Row> empty = new Tables(List.of()).frame(spark, 3);
        assertEquals(
                alone,
                test.accuracy(new PerceptronClassifier()
                        .fit(empty.union(sorted.frame(spark, 5)))
                        .model()),
                0.01);
        assertEquals(
                alone,
                test.accuracy(new PerceptronClassifier()
                        .fit(data.frame(spark, 4).union(empty))
                        .model()),
                0.01);
    }

    @Test
    void worksInAPipelineUnderCrossValidationAndIsSavedAndLoaded() throws IOException {
        Dataset<Row> data = Tables.clouds(5, 1200, 2, false, 0).frame(spark, 2).withColumnRenamed("features", "raw");
        PerceptronClassifier classifier = new PerceptronClassifier().setEpochs(2);
        Pipeline pipeline = new Pipeline().setStages(new PipelineStage[] {
            new VectorAssembler().setInputCols(new String[] {"raw"}).setOutputCol("features"), classifier
        });
        String unfitted = folder.resolve("unfitted").toString();
        new CrossValidator()
                .setEstimator(pipeline)
                .setNumFolds(2)
                .setParallelism(2)
                .setEvaluator(new BinaryClassificationEvaluator())
                .setEstimatorParamMaps(new ParamGridBuilder()
                        .addGrid(classifier.l1(), new double[] {1000, 0})
                        .build())
                .save(unfitted);
        CrossValidatorModel tuned = CrossValidator.load(unfitted).fit(data);
        assertEquals(0.5, tuned.avgMetrics()[0], 0.01); // the penalty has removed every weight
        assertTrue(tuned.avgMetrics()[1] > 0.95);

        tuned.save(folder.resolve("fitted").toString());
        CrossValidatorModel loaded =
                CrossValidatorModel.load(folder.resolve("fitted").toString());
        assertArrayEquals(predictions(tuned, data), predictions(loaded, data));
        PerceptronModel stage = (PerceptronModel) ((PipelineModel) loaded.bestModel()).stages()[1];
        assertEquals(classifier.uid(), stage.uid());
        assertEquals(2, stage.getOrDefault(stage.epochs()));
    }

    @Test
    void aLibsvmFileMeansTheSameOnBothSides() throws IOException {
        StringBuilder text = new StringBuilder();
        for (Row row : Tables.clouds(6, 600, 2, true, 0).rows()) {
            SparseVector vector = row.getAs(0);
            text.append(row.getDouble(1) > 0 ? "+1" : "-1");
            Arrays.stream(vector.indices()).forEach(j -> text.append(" " + (j + 1) + ":" + (float) vector.apply(j)));
            text.append('\n');
        }
        Path file = Files.writeString(folder.resolve("rows.svm"), text);
        Dataset<Row> frame = spark.read().format("libsvm").load(file.toString());
        Model alone = new Trainer(IN_ORDER).train(DataFile.of(file).read());
        inOrder().fit(frame).saveFile(spark, folder.resolve("spark.json").toString());
        Tables.assertSameWeights(alone, ModelFile.load(folder.resolve("spark.json")));

        ModelFile.save(alone, folder.resolve("alone.json"));
        assertArrayEquals(
                Arrays.stream(alone.predict(DataFile.of(file).read()))
                        .mapToDouble(Double::parseDouble)
                        .toArray(),
                predictions(
                        PerceptronModel.loadFile(
                                spark, folder.resolve("alone.json").toString()),
                        frame));
    }

    @Test
    void aModelOfANumericTableScoresItsRawValues() throws IOException {
        StringBuilder text = new StringBuilder("time,size,label\n");
        List<Row> rows = new ArrayList<>();
        for (int row = 0; row < 40; row++) {
            text.append(1_700_000_000 + row + "," + row % 3 + (row < 20 ? ",early\n" : ",late\n"));
            rows.add(RowFactory.create(Vectors.dense(1_700_000_000.0 + row, row % 3), row < 20 ? 0.0 : 1.0, 1.0));
        }
        Model model = new Trainer()
                .train(DataFile.of(Files.writeString(folder.resolve("t.csv"), text))
                        .numbers("time")
                        .read());
        assertArrayEquals(
                rows.stream().mapToDouble(row -> row.getDouble(1)).toArray(),
                predictions(PerceptronModel.of(model), new Tables(rows).frame(spark, 2)));

        Model withText = new Trainer()
                .train(DataFile.of(Path.of("../examples/fruit.csv")).read());
        assertTrue(assertThrows(IllegalArgumentException.class, () -> PerceptronModel.of(withText))
                .getMessage()
                .contains("'colour' is text"));
    }

    @Test
    void aOneBasedVectorKeepsTheDigitsOfAColumnWithAnOrigin() throws IOException {
        StringBuilder text = new StringBuilder("unused,time,label\n");
        for (int row = 0; row < 40; row++) {
            text.append("0," + (1_700_000_000 + row) + (row < 20 ? ",early\n" : ",late\n"));
        }
        Model model = new Trainer()
                .train(DataFile.of(Files.writeString(folder.resolve("t.csv"), text))
                        .numbers("unused", "time")
                        .read());
        PerceptronModel stage = PerceptronModel.of(model).setOneBased(true);
        assertEquals(0, stage.predict(Vectors.dense(1_700_000_001.0)));
        assertEquals(1, stage.predict(Vectors.dense(1_700_000_038.0).toSparse()));
    }

    @Test
    void assembledColumnsKeepTheirNames() throws IOException {
        Dataset<Row> table = spark.range(0, 400, 1, 2)
                .selectExpr("id % 2 * 5 as width", "if(id % 7 = 0, 1, 0) as rare", "0 as none", "id % 2 as bought");
        Dataset<Row> assembled = new VectorAssembler()
                .setInputCols(new String[] {"width", "rare", "none"})
                .setOutputCol("features")
                .transform(table);
        Model model = new PerceptronClassifier()
                .setLabelCol("bought")
                .setEpochs(3)
                .fit(assembled)
                .model();
        Path swapped = Files.writeString(folder.resolve("new.csv"), "none,rare,width\n0,1,0\n0,0,5\n");
        assertArrayEquals(
                new String[] {"0", "1"}, model.predict(DataFile.of(swapped).read(model.columns())));

        Dataset<Row> reordered = new VectorAssembler()
                .setInputCols(new String[] {"none", "rare", "width"})
                .setOutputCol("features")
                .transform(table);
        PerceptronModel stage = PerceptronModel.of(model);
        assertTrue(assertThrows(IllegalArgumentException.class, () -> stage.transform(reordered))
                .getMessage()
                .contains("'none', where the model has 'width'"));
    }

    @Test
    void aModelFileReplacesOnlyAModelOrAnEmptyFile() throws IOException {
        PerceptronModel model = inOrder().fit(Tables.clouds(8, 100, 2, true, 0).frame(spark, 2));
        Path data = Files.writeString(folder.resolve("data.csv"), "1,2\n");
        assertThrows(IOException.class, () -> model.saveFile(spark, data.toString()));
        assertEquals("1,2\n", Files.readString(data));
        Path directory = Files.createDirectory(folder.resolve("directory"));
        assertThrows(IOException.class, () -> model.saveFile(spark, directory.toString()));

        String empty = folder.resolve("empty.json").toString();
        FileSystem.getLocal(spark.sparkContext().hadoopConfiguration())
                .create(new org.apache.hadoop.fs.Path(empty))
                .close();
        model.saveFile(spark, empty);
        Tables.assertSameWeights(
                model.model(), PerceptronModel.loadFile(spark, empty).model());

        model.saveFile(spark, folder.resolve("model.json").toString());
        model.saveFile(spark, folder.resolve("model.json").toString());
        assertEquals(
                new Columns.Dense(40, 0),
                ModelFile.load(folder.resolve("model.json")).columns());
    }

    @Test
    void badRowsGetAClearError() {
        Vector good = Vectors.dense(1, 2);
        Map<String, Row> faults = Map.of(
                "a row's features are null", RowFactory.create(null, 1.0, 1.0),
                "a row's label is null", RowFactory.create(good, null, 1.0),
                "a row's weight is null", RowFactory.create(good, 1.0, null),
                "a row's label is 0.5, and must be a whole number", RowFactory.create(good, 0.5, 1.0),
                "a row's label is NaN, and must be a whole number", RowFactory.create(good, Double.NaN, 1.0),
                "a row's weight must be finite and at least 0, not -1.0", RowFactory.create(good, 1.0, -1.0),
                "element 1 of a row's features is NaN, and must be a finite float",
                        RowFactory.create(Vectors.sparse(2, new int[] {1}, new double[] {Double.NaN}), 1.0, 1.0),
                "element 0 of a row's features is 1.0E300, and must be a finite float",
                        RowFactory.create(Vectors.dense(1e300, 0), 1.0, 1.0),
                "the rows have different numbers of features: 2 and 3",
                        RowFactory.create(Vectors.dense(1, 2, 3), 1.0, 1.0));
        faults.forEach((message, bad) -> {
            for (int partitions = 1; partitions <= 2; partitions++) {
                Dataset<Row> data =
                        new Tables(List.of(RowFactory.create(good, 0.0, 1.0), bad)).frame(spark, partitions);
                assertEquals(
                        message,
                        assertThrows(IllegalArgumentException.class, () -> new PerceptronClassifier()
                                        .setWeightCol("weight")
                                        .fit(data))
                                .getMessage());
            }
        });
        assertThrows(IllegalArgumentException.class, () -> new PerceptronClassifier()
                .fit(spark.createDataFrame(List.<Row>of(), Tables.SCHEMA)));
        Dataset<Row> data = Tables.clouds(7, 50, 2, false, 0).frame(spark, 2);
        PerceptronModel model = inOrder().fit(data);
        assertEquals(
                "a row has 2 features, and the model 40",
                assertThrows(IllegalArgumentException.class, () -> model.predict(good))
                        .getMessage());
    }
}
