package dev.perceptron.files;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Neither the threads nor the size of a chunk change what is read, or which fault is named. */
class ChunksTest {
    private static final String[] NOTES = {
        "red",
        "RED",
        "\"two\nlines\"",
        "\"a, b\"",
        "\"say \"\"hi\"\"\r\n\"",
        "",
        "grün",
        "\"\nlone\rreturn\n\"",
        "5\" wide"
    };
    private static final String[] FAULTS = {"1,2", "oops,red,1,a", "1e99,red,1,a", "1,\"open,1,a", "1,red,1,a,9"};

    private static String outcome(DataFile file) {
        try {
            Dataset data = file.read();
            return CsvTest.describe(data) + data.notes() + CsvTest.describe(file.read(data.columns()));
        } catch (IOException e) {
            return "refused: " + e.getMessage();
        }
    }

    private static String table(Random random, boolean isFaulty) {
        String end = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
        StringBuilder text = new StringBuilder("size,note,count,label" + end);
        for (int row = 0; row < 150; row++) {
            text.append(
                    isFaulty && random.nextInt(40) == 0
                            ? FAULTS[random.nextInt(FAULTS.length)]
                            : (random.nextInt(9) == 0 ? "" : random.nextFloat()) + ","
                                    + NOTES[random.nextInt(NOTES.length)] + "," + random.nextInt(300) + ",c"
                                    + random.nextInt(4));
            text.append(random.nextInt(20) == 0 ? end + end : end);
        }
        return text.toString();
    }

    private static String libsvm(Random random, boolean isFaulty) {
        StringBuilder text = new StringBuilder();
        for (int row = 0; row < 150; row++) {
            text.append(random.nextInt(3))
                    .append(' ')
                    .append(random.nextInt(9))
                    .append(":1.5 ")
                    .append(9 + random.nextInt(30))
                    .append(':');
            text.append(isFaulty && row > 5 && random.nextInt(40) == 0 ? "x" : random.nextFloat())
                    .append(row % 7 == 0 ? " # note\r\n" : "\n");
        }
        return text.toString();
    }

    @Test
    void anyThreadsAndChunksGiveOneOutcome(@TempDir Path folder) throws IOException {
        int refused = 0;
        for (int seed = 0; seed < 120; seed++) {
            Random random = new Random(seed);
            boolean isFaulty = seed % 2 == 1;
            byte[] bytes = (seed % 3 == 0 ? libsvm(random, isFaulty) : table(random, isFaulty))
                    .getBytes(seed % 7 == 0 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
            DataFile file = seed % 5 == 0
                    ? Fixtures.file(seed % 4 == 0 ? RoundTripTest.gzip(bytes) : bytes)
                    : DataFile.of(Files.write(folder.resolve("data"), bytes));
            String whole = outcome(file.threads(1));
            assertTrue(isFaulty || !whole.startsWith("refused"), whole);
            refused += whole.matches("(?s)refused.*line \\d+.*") ? 1 : 0;
            for (int chunk : new int[] {1, 2 + random.nextInt(60), 500}) {
                assertEquals(
                        whole,
                        outcome(file.threads(1 + random.nextInt(4)).with(hints -> hints.chunk = chunk)),
                        "seed " + seed + ", chunk " + chunk);
            }
        }
        assertTrue(refused > 40, "only " + refused + " faults were named");
    }
}
