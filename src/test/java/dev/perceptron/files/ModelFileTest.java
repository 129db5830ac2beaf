package dev.perceptron.files;

import static dev.perceptron.files.CsvTest.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.learn.Given;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Trainer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelFileTest {
    private static final Path MODELS = Path.of("src/test/resources/models");

    @TempDir
    Path folder;

    /** The files of released versions never change; beside each are some rows and the scores that it gave them. */
    @ParameterizedTest
    @CsvSource({
        "v1-averaged-table, table.csv",
        "v1-classic-wide, wide.svm",
        "v1-batch-image, images-idx3-ubyte",
        "v1-rbf-table, table.csv",
        "v1-poly-wide, wide.svm",
        "v1-linear-kernel-table, table.csv",
        "v2-words, words.csv",
        "v3-calibrated-table, table.csv"
    })
    void earlierVersionsKeepOpeningWhole(String name, String data) throws IOException {
        Path file = MODELS.resolve(name + ".json");
        Model model = ModelFile.load(file);
        double[] expected = Files.readAllLines(MODELS.resolve(name + ".scores")).stream()
                .flatMap(line -> Arrays.stream(line.split(",", -1)).skip(1))
                .mapToDouble(Double::parseDouble)
                .toArray();
        assertArrayEquals(
                expected, model.scores(DataFile.of(MODELS.resolve(data)).read(model.columns())));
        ObjectNode old = (ObjectNode) new ObjectMapper().readTree(file.toFile());
        old.remove("version");
        assertHolds(old, new ObjectMapper().readTree(Fixtures.json(model)));
        assertArrayEquals(
                expected,
                Fixtures.reloaded(model)
                        .scores(DataFile.of(MODELS.resolve(data)).read(model.columns())));
    }

    /** A newer version may add fields, and loses none. */
    private static void assertHolds(
            com.fasterxml.jackson.databind.JsonNode old, com.fasterxml.jackson.databind.JsonNode saved) {
        if (old.isObject()) {
            old.fieldNames().forEachRemaining(name -> assertHolds(old.get(name), saved.path(name)));
        } else if (old.isArray()) {
            assertEquals(old.size(), saved.size());
            for (int i = 0; i < old.size(); i++) {
                assertHolds(old.get(i), saved.get(i));
            }
        } else {
            assertEquals(old, saved);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"epochs=2", "epochs=2 scale=none", "epochs=2 l1=0.01", "rule=classic"})
    void longListsArePackedAndComeBackWhole(String options) throws IOException {
        Dataset data = Fixtures.whole(1, 30, 5000, 3, 3).dataset();
        Model model = new Trainer(Given.options(options)).train(data);
        Model loaded = Fixtures.reloaded(model);
        assertTrue(Fixtures.json(model).contains("\"present\""));
        assertArrayEquals(model.scores(data), loaded.scores(data));
        assertEquals(Fixtures.json(model), Fixtures.json(loaded));
    }

    @Test
    void aNameInGzIsGzipped() throws IOException {
        Model model = new Trainer().train(Fixtures.gaussian(1, 50, 3, 2, 0.1).dataset());
        Path path = folder.resolve("model.json.gz");
        ModelFile.save(model, path);
        assertEquals(0x1f, Files.readAllBytes(path)[0]);
        assertEquals(Fixtures.json(model), Fixtures.json(ModelFile.load(path)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
            "version":1         | "version":4            | newer release
            "weights":[[        | "weights":[[1,         | 'weights' has
            "bias"              | "bais"                 | has no 'bias'
            "rule":"averaged"   | "rule":"classic"       | does not match the rule
            "classes":[         | "classes":["zzz",      | classes
            "history"           | history                | broken JSON at line
            perceptron-model    | other                  | not a model
            """)
    void damageIsNamed(String old, String replacement, String cause) throws IOException {
        Path path = folder.resolve("model.json");
        Files.writeString(
                path, Files.readString(MODELS.resolve("v1-averaged-table.json")).replace(old, replacement));
        assertRefused(() -> ModelFile.load(path), "model.json: ", cause);
    }

    @Test
    void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
        Path path = Files.writeString(folder.resolve("model.json"), "old");
        assertThrows(
                BadFileException.class,
                () -> AtomicFile.write(path, out -> {
                    out.write(new byte[200_000]);
                    throw new IOException("No space left on device");
                }));
        assertEquals("old", Files.readString(path));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(path), files.toList());
        }
    }

    @Test
    void anInterruptedSaveIsACancellation() throws IOException {
        Model model = ModelFile.load(MODELS.resolve("v1-averaged-table.json"));
        Path path = Files.writeString(folder.resolve("model.json"), "old");
        Thread.currentThread().interrupt();
        assertThrows(CancellationException.class, () -> ModelFile.save(model, path));
        assertTrue(Thread.interrupted());
        assertEquals("old", Files.readString(path));
    }

    @Test
    @EnabledIfSystemProperty(named = "user.name", matches = "root", disabledReason = "only root may give a file away")
    void aReplacedFileKeepsItsOwner() throws IOException {
        Path path = Files.writeString(folder.resolve("model.json"), "old");
        Files.setAttribute(path, "unix:uid", 4321);
        AtomicFile.write(path, out -> out.write('x'));
        assertEquals(4321, Files.getAttribute(path, "unix:uid"));
    }

    /** Jackson's default limits are 20 million characters for a string, Base64 included, and 50,000 for a field's name. */
    @Test
    void aModelPastTheLibrariesDefaultLimitsOpens() throws IOException {
        int width = 2_200_000;
        Random random = new Random(1);
        float[] values = new float[3 * width];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat();
        }
        String longClass = "x".repeat(20_000_001);
        Dataset data = Dataset.of(values, width).withLabels("a", longClass, "a");
        Model model = new Trainer(Given.options("epochs=3 rate=1e-30")).train(data);
        Path path = folder.resolve("model.json");
        ModelFile.save(model, path);
        assertTrue(Pattern.compile("\"doubles\":\"[^\"]{20000001}")
                .matcher(Files.readString(path))
                .find());
        Model loaded = ModelFile.load(path);
        assertEquals(model.classes(), loaded.classes());
        assertArrayEquals(model.scores(data), loaded.scores(data));
    }

    @Test
    void aTextThatCouldNotBeReadIsNotSaved() {
        Model model = new Trainer()
                .train(Dataset.of(new float[] {1, -1}, 1).withLabels("a", "x".repeat(Limits.MODEL_TEXT + 1)));
        assertThrows(IllegalArgumentException.class, () -> ModelFile.save(model, folder.resolve("model.json")));
        assertFalse(Files.exists(folder.resolve("model.json")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"classes\":[\"",
                "{\"",
                "{\"fills\":{\"count\":9000,\"present\":\"",
                "{\"fills\":{\"count\":2000000000,\"present\":\"",
                "{\"fills\":{\"count\":8,\"present\":\"/w==\",\"doubles\":\""
            })
    void aStringWithoutEndIsRefused(String start) {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'A';
            }

            @Override
            public int read(byte[] into, int from, int length) {
                Arrays.fill(into, from, from + length, (byte) 'A');
                return length;
            }
        };
        assertRefused(
                () -> ModelFile.load(
                        "bomb",
                        () -> new SequenceInputStream(new ByteArrayInputStream(start.getBytes(UTF_8)), endless)),
                "bomb: ",
                "damaged");
    }
}
