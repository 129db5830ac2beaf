package dev.perceptron.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtSession;
import dev.perceptron.data.Dataset;
import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Submission files, and exported models under ONNX Runtime. */
class ServingTest {
    @TempDir
    Path folder;

    private Path table(int classes) throws IOException {
        Random random = new Random(classes);
        StringBuilder text = new StringBuilder("id,year,size,colour,kind\n");
        for (int row = 0; row < 9000; row++) {
            int kind = random.nextInt(classes);
            text.append(row == 1 ? "=1+1" : row == 2 ? "\"a,\nb\"" : "00" + row)
                    .append(',')
                    .append(2020 + kind + random.nextInt(3))
                    .append(',');
            text.append(row % 7 == 0 ? "" : kind + random.nextGaussian())
                    .append(row % 3 == 0 ? ",red" : ",blue")
                    .append(",é")
                    .append(kind)
                    .append(row % 50 == 0 ? "\n\n" : "\n");
        }
        return Files.writeString(folder.resolve("table.csv"), text);
    }

    @Test
    void keptCellsStayTextBesideTheirAnswers() throws IOException {
        Path data = table(2);
        Path model = folder.resolve("model.json");
        Path output = folder.resolve("submission.csv");
        Cli.succeeds("train", data, "--label", "kind", "-o", model);
        List<String> classes =
                Cli.succeeds("predict", model, data).out().lines().toList();
        for (int run = 0; run < 2; run++) {
            Cli.succeeds("predict", model, data, "--keep", "id", "-o", output);
        }
        String expected = IntStream.range(0, 9000)
                .mapToObj(row ->
                        (row == 1 ? "'=1+1" : row == 2 ? "\"a,\nb\"" : "00" + row) + "," + classes.get(row) + "\n")
                .collect(Collectors.joining("", "id,kind\n", ""));
        assertEquals(expected, Files.readString(output));
        Cli.fails(2, "looks like data", "predict", model, output, "-o", data);
        Cli.fails(2, "looks like data", "predict", model, output, "--keep", "id,year,size,colour", "-o", data);
        Cli.fails(1, "--keep 'ID2' is no column", "predict", model, data, "--keep", "ID2");
    }

    @ParameterizedTest
    @CsvSource({"2, -1", "2, 0.8", "4, -1"})
    void onnxRuntimeAgrees(int classes, double threshold) throws Exception {
        Dataset data = DataFile.of(table(classes)).label("kind").read();
        Model trained = new Trainer().calibrating().train(data);
        Model model = threshold < 0 ? trained : trained.withThreshold(threshold);
        Path onnx = folder.resolve("model.onnx");
        ModelFile.save(model, folder.resolve("model.json"));
        Cli.succeeds("export", folder.resolve("model.json"), "-o", onnx);
        OrtEnvironment runtime = OrtEnvironment.getEnvironment();
        try (OrtSession session = runtime.createSession(onnx.toString());
                OnnxTensor rows = OnnxTensor.createTensor(
                        runtime,
                        IntStream.range(0, data.size()).mapToObj(data::row).toArray(float[][]::new));
                OrtSession.Result result = session.run(Map.of("features", rows))) {
            assertArrayEquals(model.predict(data), (String[])
                    result.get("label").orElseThrow().getValue());
            assertArrayEquals(model.scores(data), flat(result, "scores"), 1e-4);
            assertArrayEquals(model.probabilities(data), flat(result, "probabilities"), 1e-6);
            assertEquals(
                    "[\"year\",\"size\",\"colour=blue\",\"colour=red\"]",
                    session.getMetadata().getCustomMetadata().get("features"));
        }
    }

    private static double[] flat(OrtSession.Result result, String name) throws Exception {
        return Arrays.stream((float[][]) result.get(name).orElseThrow().getValue())
                .flatMapToDouble(row -> IntStream.range(0, row.length).mapToDouble(i -> row[i]))
                .toArray();
    }

    @Test
    void refusalsAndSuggestions() {
        Cli.fails(
                1,
                "only a linear model",
                "export",
                "src/test/resources/models/v1-rbf-table.json",
                "-o",
                folder.resolve("model.onnx"));
        Cli.fails(2, "did you mean train?", "trian");
        Cli.fails(2, "did you mean --epochs?", "train", "data.csv", "--epoch=3");
        for (CommandName name : CommandName.values()) {
            Cli.succeeds(name.word(), "--help").out().lines().forEach(line -> assertTrue(line.length() <= 80, line));
        }
    }
}
