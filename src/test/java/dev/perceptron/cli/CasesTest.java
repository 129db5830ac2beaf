package dev.perceptron.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perceptron.data.Dataset;
import dev.perceptron.files.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One test for each folder of cases, saying what its EXPECT.txt says. */
class CasesTest {
    @TempDir
    Path folder;

    private static Path of(String name) {
        return Path.of("src/test/resources/cases", name);
    }

    private Path model() {
        return folder.resolve("model.json");
    }

    /** Trains, and returns the notes. */
    private String train(String name, String... options) {
        List<Object> words = new ArrayList<>(List.of("train", of(name), "-o", model()));
        words.addAll(List.of(options));
        return Cli.succeeds(words.toArray()).err();
    }

    private String modelOf(String name, String... options) throws IOException {
        train(name, options);
        return Files.readString(model());
    }

    @Test
    void bz2() throws IOException {
        assertEquals(modelOf("bz2/same-as.svm"), modelOf("bz2/train.bz2"));
        assertEquals(modelOf("bz2/same-as.svm"), modelOf("bz2/two-streams.bz2"));
    }

    @Test
    void smallWeights() throws IOException {
        assertEquals(modelOf("small-weights/ones.svm"), modelOf("small-weights/small.svm"));
    }

    @Test
    void commentsQid() throws IOException {
        assertTrue(train("comments-qid/train.svm").contains("LIBSVM, highest index 2; 4 rows"));
        assertEquals(modelOf("comments-qid/same-as.svm"), modelOf("comments-qid/train.svm"));
    }

    @Test
    void csvHeaderBom() throws IOException {
        for (JsonNode report : List.of(
                Cli.json("train", of("csv-header-bom/header.csv")),
                Cli.json("train", of("csv-header-bom/no-header.csv"), "--label", "last"))) {
            assertEquals(4, report.at("/train/rows").asInt());
            assertEquals(2, report.get("features").asInt());
            assertEquals("[\"0\",\"1\"]", report.get("classes").toString());
        }
    }

    @Test
    void csvMissing() throws IOException {
        String notes = train("csv-missing/train.csv", "--label", "last");
        assertTrue(notes.contains("no header") && notes.contains("6 rows") && notes.contains("filled 4 cells"), notes);
        assertFalse(Cli.json("inspect", model()).toString().contains("NaN"));
    }

    @Test
    void idxNamesGzip() throws IOException {
        for (String name : List.of("dotted/train-images.idx3-ubyte", "gunzipped/train-images-idx3-ubyte.gz")) {
            Dataset data = DataFile.of(of("idx-names-gzip/" + name)).read();
            assertEquals(4, data.columns().width());
            assertEquals(
                    List.of("0", "1", "0", "1"),
                    IntStream.range(0, data.size())
                            .mapToObj(row -> data.labelNames().get(data.labelCode(row)))
                            .toList());
        }
        Cli.fails(
                1,
                "train-images-idx3-ubyte.gz: this is a web page",
                "train",
                of("idx-names-gzip/html/train-images-idx3-ubyte.gz"));
    }

    @Test
    void labelSpelling() throws IOException {
        JsonNode report = Cli.json("train", of("label-spelling/train.svm"), "--test", of("label-spelling/test.svm"));
        assertEquals("[\"-1\",\"1\"]", report.get("classes").toString());
        assertEquals(
                "{\"rows\":2,\"correct\":2,\"accuracy\":1.0}",
                report.get("test").toString());
    }

    @Test
    void oneClass() {
        Cli.fails(1, "every row has the one label 1", "train", of("one-class/train.svm"));
    }

    @Test
    void pandasIndex() throws IOException {
        for (String name : List.of("train.csv", "resaved.csv")) {
            assertTrue(train("pandas-index/" + name).contains("dropped as an identifier"));
            assertEquals(
                    "[\"a\",\"b\"]",
                    Cli.json("inspect", model()).get("features").toString());
            assertEquals(
                    "yes\nno\n",
                    Cli.succeeds("predict", model(), of("pandas-index/test.csv"))
                            .out());
        }
    }

    @Test
    void unsortedDuplicate() throws IOException {
        for (String kernel : List.of("none", "rbf")) {
            assertEquals(
                    modelOf("unsorted-duplicate/same-as.svm", "--kernel", kernel),
                    modelOf("unsorted-duplicate/unsorted.svm", "--kernel", kernel));
        }
        Cli.fails(1, "line 2: index 2", "train", of("unsorted-duplicate/duplicate.svm"));
    }

    private static JsonNode report(String name, Object... options) throws IOException {
        return Cli.json(
                Stream.concat(Stream.of("train", of(name)), Stream.of(options)).toArray());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            textBlock =
                    """
arff/train.arff              | this is ARFF; for CSV
libsvm-dialects/multi.svm    | line 3: '1,2' is several labels
libsvm-dialects/named.svm    | named indices
libsvm-dialects/wabbit.txt   | a bar marks Vowpal Wabbit
wrapped-numbers/dollar.csv   | line 2, column 1 (price)
wrapped-numbers/money.csv    | line 2, column 1 (price)
wrapped-numbers/quoted.csv   | line 2, column 1 (price)
wrapped-numbers/repr.csv     | line 2, column 1 (price)
""")
    void refusedWithTheCause(String name, String cause) {
        Cli.fails(1, cause, "train", of(name));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            textBlock =
                    """
libsvm-dialects/counts.svm      | 24 | 3 | skipped the line of counts
libsvm-dialects/weights.svm     | 24 | 3 | label:weight
mixed-codes/train.csv           | 24 | 5 | dropped as an identifier: 'ticket'
multiline-cells/comment.csv     | 4  | 4 | read as text
multiline-cells/label.csv       | 4  | 1 | label 'label'
near-unique-text/unique.csv     | 40 | 33 | read as times
near-unique-text/one-repeat.csv | 40 | 33 | read as times
tsv-quotes/paired.tsv           | 24 | 6 | --quotes
tsv-quotes/unclosed.tsv         | 24 | 5 | --quotes
label-na/train.csv              | 16 | 2 | --text region keeps NA
code-labels/train.csv           | 24 | 2 | '4.1' and '4.10'; '0250' and '250'
""")
    void readWithANote(String name, int rows, int features, String note) throws IOException {
        assertEquals(rows, report(name).at("/train/rows").asInt());
        assertEquals(features, report(name).get("features").asInt());
        assertTrue(train(name).contains(note), train(name));
    }

    @Test
    void textKeepsLabelsAsWritten() throws IOException {
        assertEquals(
                4,
                report("code-labels/train.csv", "--text", "label")
                        .get("classes")
                        .size());
        JsonNode report = report("label-na/train.csv", "--text", "region", "--label", "region");
        assertEquals(24, report.at("/train/rows").asInt());
        assertEquals("[\"AS\",\"EU\",\"NA\"]", report.get("classes").toString());
    }

    @ParameterizedTest
    @CsvSource({"1700000000000, 60000", "1, 1e-9", "0, 1e-33"})
    void largeOffsets(double origin, double span) throws IOException {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder("value,noise,label\n");
        for (int row = 0; row < 500; row++) {
            double share = random.nextDouble();
            text.append(origin + span * share)
                    .append(',')
                    .append(random.nextGaussian())
                    .append(share > 0.5 ? ",a\n" : ",b\n");
        }
        Path file = Files.writeString(folder.resolve("offsets.csv"), text);
        Cli.succeeds("train", file, "-o", model());
        assertTrue(Cli.json("evaluate", model(), file).get("accuracy").asDouble() >= 0.97);
    }

    @ParameterizedTest
    @ValueSource(strings = {"letter-case", "space-before-quote"})
    void equalsItsCleanTwin(String name) throws IOException {
        assertEquals(modelOf(name + "/same-as.csv"), modelOf(name + "/train.csv"));
        assertEquals(name.equals("letter-case"), train(name + "/train.csv").contains("'apple' and 'Apple'"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"row-number-leak/no-header", "row-number-leak/serial"})
    void rowNumberLeak(String name) throws IOException {
        assertTrue(train(name + ".csv").contains("dropped as an identifier"));
        JsonNode report = report(name + ".csv", "--test", of(name + "-test.csv"));
        assertEquals(2, report.get("features").asInt());
        assertEquals(
                report(name + ".csv", "--test", of(name + "-test.csv"), "--ignore", "first")
                        .get("test"),
                report.get("test"));
        assertEquals(
                3, report(name + ".csv", "--numbers", "first").get("features").asInt());
    }

    @Test
    void shortUtf8() {
        train("short-utf8/train.csv");
        assertEquals(
                "hot\ncold\n",
                Cli.succeeds("predict", model(), of("short-utf8/new.csv")).out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"--seed=1", "--positive=yes"})
    void testLabelDots(String option) throws IOException {
        String test = of("test-label-dots/test.csv").toString();
        assertEquals(
                8,
                report("test-label-dots/train.csv", "--test", test, option)
                        .at("/test/correct")
                        .asInt());
        assertTrue(train("test-label-dots/train.csv", "--test", test, option).contains("took 'no.' for 'no'"));
        Path strangers = Files.writeString(
                folder.resolve("strangers.csv"),
                Files.readString(Path.of(test)).replace("yes.", "oui").replace("no.", "non"));
        Cli.fails(1, "label", "evaluate", model(), strangers);
    }

    @Test
    void twinHeadings() throws IOException {
        train("twin-headings/train.csv");
        Set<String> names = new HashSet<>();
        Cli.json("inspect", model()).get("features").forEach(name -> names.add(name.asText()));
        assertEquals(3, names.size());
        assertEquals(
                4,
                Cli.succeeds("predict", model(), of("twin-headings/train.csv"))
                        .out()
                        .lines()
                        .count());
    }

    @Test
    void zeroBased() {
        train("zero-based/train.svm");
        assertEquals(
                "1\n-1\n",
                Cli.succeeds("predict", model(), of("zero-based/test.svm")).out());
    }
}
