package dev.perceptron.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Submission files, and refusals with their suggestions. */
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
        Cli.fails(2, "is not clearly an output of predict", "predict", model, output, "-o", data);
        Cli.fails(
                2,
                "is not clearly an output of predict",
                "predict",
                model,
                output,
                "--keep",
                "id,year,size,colour",
                "-o",
                data);
        Cli.fails(1, "--keep 'ID2' is no column", "predict", model, data, "--keep", "ID2");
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
        for (Command command : Command.values()) {
            Cli.succeeds(command.word(), "--help").out().lines().forEach(line -> assertTrue(line.length() <= 80, line));
        }
    }
}
