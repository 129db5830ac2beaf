package dev.perceptron.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perceptron.Jvm;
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
import java.util.stream.Collectors;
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

    private String predict(String name, String... options) {
        return Cli.succeeds(Stream.concat(Stream.of("predict", model(), of(name)), Stream.of(options))
                        .toArray())
                .out();
    }

    @Test
    void commaInText() throws IOException {
        train("comma-in-text/train.csv");
        String expected = predict("comma-in-text/no-commas.txt", "--scores");
        assertTrue(expected.matches("bad,\\S+\ngood,\\S+\n"), expected);
        assertEquals(expected, predict("comma-in-text/new.txt", "--scores"));
        assertEquals(
                expected,
                Files.readAllLines(of("comma-in-text/new.txt")).stream()
                        .map(line -> Cli.piping(line + "\n", "predict", model(), "-", "--scores")
                                .out())
                        .collect(Collectors.joining()));
        assertEquals("bad\ngood\nbad\n", predict("comma-in-text/hashes.txt"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"train.csv", "early.csv"})
    void spillColumns(String name) throws IOException {
        assertTrue(train("spill-columns/" + name).contains("and a header, label 'v1'; 120 rows"));
        assertEquals(
                "[\"bad\",\"good\"]",
                report("spill-columns/" + name).get("classes").toString());
        assertEquals("bad\ngood\n", predict("spill-columns/new.csv"));
    }

    @Test
    void weightsInPredict() throws IOException {
        train("weights-in-predict/train.svm");
        assertEquals("0\n0\n", predict("weights-in-predict/new.svm"));
        assertEquals("0\n", Cli.piping("3:1\n", "predict", model(), "-").out());
        assertTrue(Cli.piping("1:1 3:1\n2:1\n", "predict", model(), "-").err().contains("--label first"));
        assertTrue(
                Cli.piping("1:3 3:1\n1:2 3:1\n", "predict", model(), "-").err().contains("--label first"));
        train("zero-based/train.svm");
        assertEquals(
                Cli.piping("2:1\n", "predict", model(), "-", "--scores").out(),
                Cli.piping("1:50 2:1\n", "predict", model(), "-", "--scores", "--label", "first")
                        .out());
    }

    @Test
    void timeStamps() throws IOException {
        assertTrue(train("time-stamps/train.csv").contains("read as times"));
        assertTrue(report("time-stamps/train.csv", "--test", of("time-stamps/test.csv"))
                        .at("/test/correct")
                        .asInt()
                >= 22);
    }

    @Test
    void largeClassCodes() throws IOException {
        assertEquals(
                "[\"100000001\",\"100000005\"]",
                report("large-class-codes/train.csv").get("classes").toString());
        assertEquals(modelOf("large-class-codes/train.csv", "--label", "code"), modelOf("large-class-codes/train.csv"));
    }

    @Test
    void falseTotal() throws IOException {
        assertEquals(41, report("false-total/train.csv").at("/train/rows").asInt());
    }

    @Test
    void strayQuotes() throws IOException {
        Cli.fails(
                1,
                "line 3: a quote opens a cell whose lines look like rows of their own; say --quotes",
                "train",
                of("stray-quotes/train.csv"));
        assertEquals(
                6,
                report("stray-quotes/train.csv", "--quotes", "no")
                        .at("/train/rows")
                        .asInt());
        assertTrue(Cli.piping("", "train", of("stray-quotes/train.csv"), "--quotes", "yes")
                .err()
                .contains("3 rows"));
    }

    @Test
    void unnamedLabel() throws IOException {
        for (JsonNode report :
                List.of(report("unnamed-label/train.csv", "--label", "first"), report("unnamed-label/train.csv"))) {
            assertEquals(20, report.at("/train/rows").asInt());
            assertEquals(2, report.get("features").asInt());
            assertEquals("[\"moss\",\"reed\"]", report.get("classes").toString());
        }
    }

    @Test
    void integerCodes() throws IOException {
        Jvm.Result plain = Cli.succeeds("train", of("integer-codes/train.csv"));
        assertTrue(plain.err().contains("named like ids: 'dept_id'; --text"), plain.err());
        assertEquals(
                40,
                report("integer-codes/train.csv", "--test", of("integer-codes/test.csv"), "--text", "dept_id")
                        .at("/test/correct")
                        .asInt());
        assertTrue(Cli.piping("x,label\n" + "1,a\n1,a\n1,a\n1,b\n".repeat(9), "train", "-")
                .out()
                .contains("by giving every row the class a"));
        assertFalse(Cli.succeeds("train", of("integer-codes/train.csv"), "--text", "dept_id")
                .out()
                .contains("every row"));
    }

    @Test
    void fasttextLines() throws IOException {
        train("fasttext-lines/same-as.csv");
        String expected = predict("fasttext-lines/same-as.csv", "--scores");
        assertEquals(expected, predict("fasttext-lines/train.txt", "--scores"));
        assertTrue(train("fasttext-lines/train.txt").contains("24 rows, 95 features"));
        assertEquals(expected, predict("fasttext-lines/same-as.csv", "--scores"));
        assertEquals(expected, predict("fasttext-lines/train.txt", "--scores"));
        Cli.fails(1, "line 3 has several labels", "train", of("fasttext-lines/multi.txt"));
        Cli.fails(1, "put a tab after the label", "train", of("fasttext-lines/bare.txt"));
    }

    @Test
    void legacyEncoding() {
        Cli.fails(
                1,
                ": the text is neither UTF-8 nor windows-1252; name its encoding, such as GBK",
                "train",
                of("legacy-encoding/gbk.csv"));
        assertTrue(
                Cli.piping("", "train", of("legacy-encoding/gbk.csv")).err().matches("(?s).*gbk.csv: line \\d+: .*"));
        assertTrue(train("legacy-encoding/gbk.csv", "--encoding", "gbk").contains("98 features"));
        assertEquals(
                predict("legacy-encoding/same-as.csv", "--scores"), predict("legacy-encoding/gbk.csv", "--scores"));
    }

    @Test
    void npz() {
        Cli.fails(1, "this is a NumPy archive; unzip it", "train", of("npz/data.npz"));
        Cli.fails(1, "this is a SciPy sparse matrix", "train", of("npz/sparse.npz"), "--labels", of("npz/y.npy"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hour.csv", "outlier.csv"})
    void narrowBatch(String name) throws IOException {
        train("narrow-batch/year.csv");
        int before = Cli.json("evaluate", model(), of("narrow-batch/test.csv"))
                .get("correct")
                .asInt();
        assertEquals(
                before,
                report("narrow-batch/" + name, "--from", model(), "--test", of("narrow-batch/test.csv"))
                        .at("/test/correct")
                        .asInt(),
                3);
    }

    @Test
    void newWords() throws IOException {
        train("new-words/first.csv");
        assertEquals(
                20,
                report("new-words/more.csv", "--from", model(), "--test", of("new-words/test.csv"))
                        .at("/test/correct")
                        .asInt());
        String before = Files.readString(model());
        assertTrue(train("new-words/more.csv", "--from", model().toString())
                .contains("has grown from 130 to 214 features"));
        String inMemory = Files.readString(model());
        Files.writeString(model(), before);
        assertEquals(inMemory, modelOf("new-words/more.csv", "--from", model().toString(), "--stream"));
    }

    @Test
    void rareClassProbabilities() throws IOException {
        for (String weights : List.of("none", "balanced")) {
            train("rare-class-probabilities/train.csv", "--calibrate", "--class-weight", weights);
            Path test = of("rare-class-probabilities/test.csv");
            assertTrue(Cli.json("evaluate", model(), test).get("logLoss").asDouble() < 0.56);
            List<String> lines = Cli.succeeds("predict", model(), test, "--probabilities")
                    .out()
                    .lines()
                    .toList();
            double[] means = IntStream.of(1, 2, 3)
                    .mapToDouble(c -> lines.stream()
                            .mapToDouble(line -> Double.parseDouble(line.split(",", -1)[c]))
                            .average()
                            .orElseThrow())
                    .toArray();
            assertArrayEquals(new double[] {0.8, 0.16, 0.04}, means, 0.02);
        }
    }
}
