package dev.perceptron.bench;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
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
}
