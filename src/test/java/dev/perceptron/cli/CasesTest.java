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
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

    @Test
    void zeroBased() {
        train("zero-based/train.svm");
        assertEquals(
                "1\n-1\n",
                Cli.succeeds("predict", model(), of("zero-based/test.svm")).out());
    }
}
