package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.data.Dataset;
import dev.perceptron.files.DataFile;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExplanationTest {
    private static List<Map<String, Object>> records(int classes) {
        Random random = new Random(5);
        return Stream.generate(() -> {
                    int c = random.nextInt(classes);
                    return Map.<String, Object>of(
                            "size", 3 * c + random.nextGaussian(),
                            "noise", 2.5 + random.nextGaussian(),
                            "plan", random.nextInt(20) == 0 ? "gold" : "basic",
                            "day", LocalDate.of(2024, 1, 1).plusDays(random.nextInt(300)),
                            "note",
                                    "please call about item" + random.nextInt(9) + " topic"
                                            + (random.nextInt(4) == 0 ? 9 : c),
                            "label", "c" + c);
                })
                .limit(600)
                .toList();
    }

    private static Dataset read(List<Map<String, Object>> records) throws IOException {
        return DataFile.ofRecords(records).label("label").words("note").read();
    }

    @ParameterizedTest
    @CsvSource({"2,auto,none", "4,auto,none", "2,none,none", "3,10,none", "3,auto,linear"})
    void thePartsAddUpToTheLeadOverTheRival(int classes, String scale, String kernel) throws IOException {
        List<Map<String, Object>> records = records(classes);
        Dataset data = read(records);
        Model model = new Trainer(Options.defaults().with(Option.SCALE, scale).with(Option.KERNEL, kernel)).train(data);
        for (int row = 0; row < 100; row++) {
            Explanation why = model.explain(records.get(row));
            double[] scores = model.scores(records.get(row));
            double[] sorted = Arrays.stream(scores).sorted().toArray();
            double lead = classes == 2 ? Math.abs(scores[0]) : sorted[classes - 1] - sorted[classes - 2];
            double[] amounts = why.contributions().stream()
                    .mapToDouble(Explanation.Contribution::amount)
                    .toArray();
            assertEquals(model.predict(records.get(row)), why.predicted());
            assertEquals(lead, why.base() + Arrays.stream(amounts).sum(), kernel.equals("none") ? 1e-8 : 1e-2);
            assertTrue(
                    IntStream.range(1, amounts.length).allMatch(i -> Math.abs(amounts[i]) <= Math.abs(amounts[i - 1])));
            assertEquals(List.of(), why.unseen());
            assertEquals(why, model.explain(data, row));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "none"})
    void aValueAtTheMeanCountsForNothing(String scale) throws IOException {
        Model model = new Trainer(Options.defaults().with(Option.SCALE, scale)).train(read(records(2)));
        Map<String, Object> record = new HashMap<>(records(2).get(0));
        record.put("noise", null);
        assertTrue(model.explain(record).contributions().stream()
                .noneMatch(part -> part.name().equals("noise")));
    }

    @Test
    void partsHaveTheNamesOfTheFileAndUnknownValuesAreListed() throws IOException {
        Model model = new Trainer().train(read(records(2)));
        Map<String, Object> record = new HashMap<>(
                Map.of("size", 9, "noise", 2.5, "plan", "Gold", "day", "2024-03-05", "note", "Topic1 zebra zebra"));
        Explanation why = model.explain(record);
        List<String> names =
                why.contributions().stream().map(Explanation.Contribution::name).toList();
        assertEquals("size", names.get(0));
        assertEquals(Set.of("size", "noise", "plan=gold", "day", "note: topic1"), Set.copyOf(names));
        assertEquals(List.of("note: zebra"), why.unseen());
        record.putAll(Map.of("plan", "trial", "note", ""));
        assertEquals(List.of("plan=trial"), model.explain(record).unseen());
        record.put("plan", "NA");
        assertEquals(List.of(), model.explain(record).unseen());
    }

    @Test
    void aCurvedKernelIsRefused() throws IOException {
        Model model = new Trainer(Options.defaults().with(Option.KERNEL, "rbf")).train(read(records(2)));
        assertTrue(assertThrows(
                        IllegalArgumentException.class,
                        () -> model.explain(records(2).get(0)))
                .getMessage()
                .contains("linear"));
    }
}
