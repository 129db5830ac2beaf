package dev.perceptron.bench;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The guide to the Vector API shows real code, and what it claims of that code holds. */
class StepsTest {
    @Test
    void everyPieceOfCodeInTheGuideIsInTheBenchmarks() throws IOException {
        Path folder = Path.of("bench/java/dev/perceptron/bench");
        String source = (Files.readString(folder.resolve("Steps.java"))
                        + Files.readString(folder.resolve("ClassicEpoch.java")))
                .replaceAll("\\s", "");
        List<String> pieces = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(Path.of("docs/vector-api.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertTrue(pieces.size() >= 6);
        pieces.forEach(piece -> assertTrue(source.contains(piece.replaceAll("\\s", "")), piece));
    }

    @Test
    void theStepsComputeWhatTheTextbookDoes() {
        Steps steps = new Steps();
        steps.load();
        steps.rows = 600;
        float[] weights = steps.textbook();
        assertFalse(Arrays.equals(new float[Steps.WIDTH], weights));
        assertArrayEquals(weights, steps.estimateAndBound());
        // No score of so few rows is near enough to a tie for rounding to matter.
        assertArrayEquals(weights, steps.vectors());
        assertArrayEquals(weights, steps.fewerBytes());
        assertArrayEquals(steps.planeByPlane(), steps.blocks(), 4f);
    }

    @Test
    void thePlainLoopsLearnWhatTheLibraryDoes() {
        PlainEpoch plain = new PlainEpoch();
        plain.load();
        plain.rows = 600;
        Dataset mnist = Workloads.mnist();
        Dataset first = Dataset.of(IntStream.range(0, 600).mapToObj(mnist::row).toArray(float[][]::new))
                .withLabels(IntStream.range(0, 600)
                        .mapToObj(row -> mnist.labelNames().get(mnist.labelCode(row)))
                        .toArray(String[]::new));
        double[] weights = new Trainer(Workloads.CLASSIC.withRate(1))
                .train(first)
                .linearForm()
                .orElseThrow()
                .weights(0);
        float[][] floats = plain.onFloats();
        int[][] ints = plain.onBytes();
        for (int j = 0; j < weights.length; j++) {
            assertEquals(255 * 255 * weights[j], floats[j / 196][j % 196], 1e-6);
            assertEquals(255 * 255 * weights[j], ints[j / 196][j % 196], 1e-6);
        }
    }
}
