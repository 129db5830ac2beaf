package dev.perceptron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Given;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.OnlineLearner;
import dev.perceptron.learn.Trainer;
import dev.perceptron.onnx.OnnxExport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** On seeded random tables and options: a saved model scores as it did, and ONNX Runtime answers as {@code predict} does. */
class LeavingTheProductTest {
    private static final int ROWS = 80;

    private static final List<String> OPTIONS = List.of(
            "",
            "scale=none",
            "rule=classic scale=255 rate=0.1",
            "rule=classic scale=none rate=1e-30",
            "rule=batch scale=3",
            "multiclass=ovr l1=0.01",
            "init=random shards=2 class-weight=balanced",
            "positive=é0 margin=0",
            "kernel=rbf",
            "kernel=linear");

    /** Ways to draw a column's cells: small whole numbers, which give ties; gaps; an origin; many sizes; and text. */
    private static final List<Function<Random, String>> COLUMNS = List.of(
            random -> Integer.toString(random.nextInt(3)),
            random -> Double.toString(random.nextGaussian()),
            random -> random.nextInt(5) == 0 ? "" : Integer.toString(2020 + random.nextInt(5)),
            random -> Long.toString(1_700_000_000L + random.nextInt(200)),
            random -> random.nextInt(1000) + "e" + (random.nextInt(20) - 12),
            random -> List.of("True", "False", "").get(random.nextInt(3)),
            random -> List.of("1.0", "+2", "a b", "x=y", "Red").get(random.nextInt(5)));

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 150);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void savedAndExportedModelsAnswerAsTheTrainedOne(int seed) throws Exception {
        Random random = new Random(7919L * seed);
        int classes = 2 + random.nextInt(3);
        int[] kinds = random.ints(1 + random.nextInt(4), 0, COLUMNS.size()).toArray();
        List<Map<String, String>> records = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        IntStream.range(0, kinds.length).forEach(c -> text.append("c").append(c).append(','));
        text.append("label\n");
        for (int row = 0; row < ROWS; row++) {
            records.add(new HashMap<>());
            for (int c = 0; c < kinds.length; c++) {
                records.get(row).put("c" + c, COLUMNS.get(kinds[c]).apply(random));
                text.append(records.get(row).get("c" + c)).append(',');
            }
            text.append('é').append(random.nextInt(classes)).append('\n');
        }
        DataFile file = Fixtures.file(text.toString());
        Trainer trainer =
                new Trainer(Given.options(OPTIONS.get(seed % OPTIONS.size())).withEpochs(1 + random.nextInt(4)));
        Model model = (random.nextBoolean() ? trainer.calibrating() : trainer).train(file.read());
        if (model.calibration().isPresent() && random.nextBoolean()) {
            model = model.withThreshold(
                    model.classes().get(seed / 10 % model.classes().size()), random.nextInt(5) / 4.0);
        }

        Path saved = folder.resolve(random.nextBoolean() ? "model.json" : "model.json.gz");
        ModelFile.save(model, saved);
        Model loaded = ModelFile.load(saved);
        Dataset data = file.read(loaded.columns());
        assertArrayEquals(model.scores(data), loaded.scores(data));
        assertArrayEquals(model.predict(data), loaded.predict(data));
        assertEquals(Fixtures.json(model), Fixtures.json(loaded));

        if (model.linearForm().isPresent()) {
            Cli.succeeds("export", saved, "-o", folder.resolve("model.onnx"));
            assertOnnxAgrees(model.linearForm().orElseThrow(), data, records);
        }
    }

    /** Builds the input from the graph's own metadata and the raw cells, as a user without the library would. */
    private void assertOnnxAgrees(Model model, Dataset data, List<Map<String, String>> records) throws Exception {
        OrtEnvironment runtime = OrtEnvironment.getEnvironment();
        try (OrtSession session =
                runtime.createSession(folder.resolve("model.onnx").toString())) {
            String[] names = new ObjectMapper()
                    .readValue(session.getMetadata().getCustomMetadata().get("features"), String[].class);
            double[][] doubles = new double[ROWS][names.length];
            float[][] floats = new float[ROWS][names.length];
            for (int row = 0; row < ROWS; row++) {
                for (int j = 0; j < names.length; j++) {
                    String[] parts = names[j].split("=", 2);
                    String cell = records.get(row).get(parts[0]);
                    doubles[row][j] = parts.length == 2
                            ? (cell.equals(parts[1]) ? 1 : 0)
                            : cell.isEmpty() ? Double.NaN : Double.parseDouble(cell);
                    floats[row][j] = (float) doubles[row][j];
                }
            }
            boolean takesDoubles =
                    ((TensorInfo) session.getInputInfo().get("features").getInfo()).type == OnnxJavaType.DOUBLE;
            try (OnnxTensor rows = OnnxTensor.createTensor(runtime, takesDoubles ? doubles : floats);
                    OrtSession.Result result = session.run(Map.of("features", rows))) {
                String[] classes = model.predict(data);
                assertArrayEquals(
                        classes, (String[]) result.get("label").orElseThrow().getValue());
                assertArrayEquals(
                        Stream.of(classes).mapToLong(model.classes()::indexOf).toArray(),
                        (long[]) result.get("class_index").orElseThrow().getValue());
                assertClose(model.scores(data), result, "scores");
                if (model.calibration().isPresent()) {
                    assertClose(model.probabilities(data), result, "probabilities");
                }
            }
        }
    }

    private static void assertClose(double[] expected, OrtSession.Result result, String output) throws Exception {
        float[][] actual = (float[][]) result.get(output).orElseThrow().getValue();
        double largest = Arrays.stream(expected).map(Math::abs).max().orElseThrow();
        for (int i = 0; i < expected.length; i++) {
            assertEquals(
                    expected[i], actual[i / actual[0].length][i % actual[0].length], 1e-6 * largest + Float.MIN_VALUE);
        }
    }

    @Test
    void unusedColumnsOfWideDataAreLeftOut() throws Exception {
        int width = 100_000;
        Dataset data = Dataset.sparse(width, new int[][] {{5}, {99_999}, {70}}, new float[][] {{1}, {2}, {3}})
                .withLabels("a", "b", "c");
        OnnxExport.save(new Trainer().train(data), folder.resolve("model.onnx"));
        OrtEnvironment runtime = OrtEnvironment.getEnvironment();
        try (OrtSession session =
                        runtime.createSession(folder.resolve("model.onnx").toString());
                OnnxTensor rows =
                        OnnxTensor.createTensor(runtime, new float[][] {data.row(2), data.row(0), data.row(1)});
                OrtSession.Result result = session.run(Map.of("features", rows))) {
            assertArrayEquals(new long[] {2, 0, 1}, (long[])
                    result.get("class_index").orElseThrow().getValue());
        }
    }

    @Test
    void freeTextIsRefusedWithItsColumnAndTheRemedy() {
        Cli.succeeds("train", "examples/messages.csv", "-o", folder.resolve("model.json"));
        Cli.fails(1, "--ignore message", "export", folder.resolve("model.json"), "-o", folder.resolve("model.onnx"));
    }

    @Test
    void floatsAreRefusedOnlyWhereTheyAreTooCoarse() throws IOException {
        Path file = Path.of("src/test/resources/cases/onnx-origin/train.csv");
        Dataset data = DataFile.of(file).read();
        Model model = new Trainer().train(data);
        for (Executable call : List.<Executable>of(
                () -> model.predict(data.row(0)),
                () -> model.predict(new int[] {0}, new float[] {1.7e9f}),
                () -> model.predict(Dataset.of(data.row(0), 2)),
                () -> OnlineLearner.from(model).learn(data.row(0), "early"))) {
            assertTrue(assertThrows(IllegalArgumentException.class, call)
                    .getMessage()
                    .contains("'stamp'"));
        }
        ModelFile.save(model, folder.resolve("model.json"));
        Cli.succeeds("plot", folder.resolve("model.json"), file, "-o", folder.resolve("regions.png"));

        // A large constant has an origin too, but no weight.
        Dataset constant =
                Fixtures.file("day,x,label\n1700000001,1,a\n1700000001,-1,b\n").read();
        assertEquals("b", new Trainer().train(constant).predict(constant.row(1)));
    }

    /** Two sums that differ in their last bit can be printed as one score. */
    @Test
    void theClassFollowsFromThePrintedScores() throws IOException {
        Model trained = new Trainer(Given.options("rule=classic scale=255"))
                .train(Dataset.of(new float[] {1, 2, 3}, 1).withLabels(0, 1, 2));
        int ties = 0;
        for (double bias : new Random(1).doubles(100, 1, 2).toArray()) {
            String json = Fixtures.json(trained)
                    .replaceFirst("\"bias\":\\[[^]]*]", "\"bias\":[" + bias + "," + Math.nextUp(bias) + ",0]");
            Model model = ModelFile.load("model", () -> new ByteArrayInputStream(json.getBytes(UTF_8)));
            Dataset zeros = Dataset.of(new float[100], 1);
            double[] scores = model.scores(zeros);
            String expected = scores[1] > scores[0] ? "1" : "0";
            assertEquals(expected, model.predict(zeros)[0]);
            assertEquals(expected, model.predict(0f));
            ties += scores[0] == scores[1] ? 1 : 0;
        }
        assertTrue(ties > 0);
    }
}
