package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RecordTest {
    private static final String[] NAMES = {"stamp", "size", "paid", "colour", "note"};

    private static Object[] values(Random random) {
        return new Object[] {
            1_700_000_000_000L + random.nextInt(60_000),
            random.nextInt(5) == 0 ? null : random.nextInt(1000) / 100.0,
            random.nextBoolean(),
            List.of("red", " RED", "blue", "NA").get(random.nextInt(4)),
            "Please send " + random.nextInt(300) + (random.nextBoolean() ? " more cards" : " new cards today")
        };
    }

    @Test
    void aRecordGetsTheAnswerOfItsLineInAFile() throws IOException {
        Random random = new Random(1);
        List<Map<String, Object>> records = new ArrayList<>();
        StringBuilder text = new StringBuilder(String.join(",", NAMES) + ",label\n");
        for (int row = 0; row < 300; row++) {
            Object[] values = values(random);
            Map<String, Object> record = new HashMap<>();
            for (int c = 0; c < NAMES.length; c++) {
                record.put(NAMES[c], row % 2 == 0 || values[c] == null ? values[c] : values[c].toString());
                text.append(values[c] == null ? "" : values[c].toString().replace("true", "True"))
                        .append(',');
            }
            records.add(record);
            text.append(random.nextInt(3)).append('\n');
        }
        Dataset data = Fixtures.file(text.toString()).read();
        Model model = new Trainer(Given.options("epochs=3")).calibrating().train(data);
        assertArrayEquals(
                model.scores(data),
                records.parallelStream()
                        .map(model::scores)
                        .flatMapToDouble(Arrays::stream)
                        .toArray());
        assertArrayEquals(
                model.predict(data), records.stream().map(model::predict).toArray());
        assertArrayEquals(Arrays.copyOf(model.probabilities(data), 3), model.probabilities(records.get(0)));

        records.get(0).put("size", "large");
        records.get(1).remove("colour");
        assertTrue(assertThrows(IllegalArgumentException.class, () -> model.predict(records.get(0)))
                .getMessage()
                .contains("'size': 'large' is not a number"));
        assertTrue(assertThrows(IllegalArgumentException.class, () -> model.predict(records.get(1)))
                .getMessage()
                .contains("no 'colour'"));
    }

    @Test
    void aSparseRowScoresAsItsDenseTwin() {
        Model model = new Trainer().train(Fixtures.gaussian(1, 200, 4, 3, 0.1).dataset());
        double[] dense = new double[3];
        double[] sparse = new double[3];
        model.scores(new float[] {0, 2, 0, -1}, dense);
        model.scores(new int[] {3, 1}, new float[] {-1, 2}, sparse);
        assertArrayEquals(dense, sparse);
    }
}
