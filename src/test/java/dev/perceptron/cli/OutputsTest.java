package dev.perceptron.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An output replaces only an empty file or one of its own kind, whatever the file is called. */
class OutputsTest {
    private static final Path FRUIT = Path.of("examples/fruit.csv");

    @TempDir
    Path folder;

    private Path model;

    private void train(int classes) {
        model = folder.resolve("model.json");
        List<Object> words = new ArrayList<>(List.of("train", FRUIT, "--calibrate", "--epochs=20", "-o", model));
        words.addAll(classes == 2 ? List.of("--positive", "apple") : List.of());
        Cli.succeeds(words.toArray());
    }

    private Object[] call(String words, Path output) {
        return Stream.concat(
                        Stream.of(words.split(" ", -1))
                                .map(word -> word.equals("MODEL") ? model : word.equals("DATA") ? FRUIT : word),
                        Stream.of(output))
                .toArray();
    }

    private void assertKept(Path file, String words) throws IOException {
        byte[] before = Files.readAllBytes(file);
        Cli.fails(2, "--force", call(words, file));
        assertArrayEquals(before, Files.readAllBytes(file));
    }

    @Test
    void eachKindReplacesItselfAndNoOther() throws IOException {
        train(3);
        // The names are those that the command demands, or else misleading ones.
        Map<String, String> writers = Map.of(
                "train DATA --epochs=1 -o", "x.csv.gz",
                "predict MODEL DATA -o", "x.json",
                "plot MODEL -o", "x.svg",
                "export MODEL -o", "x.onnx");
        for (Map.Entry<String, String> first : writers.entrySet()) {
            Path written = Files.write(folder.resolve(first.getValue()), new byte[0]);
            Cli.succeeds(call(first.getKey(), written));
            byte[] content = Files.readAllBytes(written);
            for (Map.Entry<String, String> second : writers.entrySet()) {
                Path file = Files.write(folder.resolve(second.getValue()), content);
                if (first.equals(second)) {
                    Cli.succeeds(call(second.getKey(), file));
                } else {
                    assertKept(file, second.getKey());
                    Cli.succeeds(call(second.getKey().replace("-o", "--force -o"), file));
                    assertFalse(Arrays.equals(content, Files.readAllBytes(file)));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "grams,width_cm,colour,label\n1,2,red,apple\n",
                "height,label\n1,apple\n",
                "id,label\n1,apple\n",
                "id,grams,label\n1,150,apple\n",
                "apple,5.1,3.5,1.4\npear,4.9,3.1,1.5\n",
                "apple,1,0,0\n",
                "apple\napples are good\n",
                "apple 1:2 3:1\n",
                "PK\u0003\u0004\u0014\u0000",
                "{\"format\":\"other\"}",
                "\n"
            })
    void dataIsKeptUnderAnyName(String content) throws IOException {
        train(3);
        Path file = Files.writeString(folder.resolve("a9a"), content);
        for (String words : List.of(
                "train DATA -o",
                "tune DATA -o",
                "predict MODEL DATA -o",
                "predict MODEL DATA --scores -o",
                "predict MODEL DATA --keep id,grams -o")) {
            assertKept(file, words);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void predictReplacesEachFormOfItsOwnOutput(int classes) throws IOException {
        train(classes);
        Path file = folder.resolve("answers.csv");
        for (String form : List.of(
                "",
                " --scores",
                " --probabilities",
                classes == 2 ? " --scores --threshold 0.9" : "",
                " --keep id",
                " --keep id --scores",
                " --keep id,label",
                " --keep grams,width_cm,colour",
                " --keep grams",
                " --keep grams,width_cm,colour --scores",
                " --keep colour --probabilities",
                "")) {
            Cli.succeeds(call("predict MODEL DATA" + form + " -o", file));
            assertEquals(
                    form.contains("keep") ? 151 : 150, Files.readAllLines(file).size());
        }
    }

    @Test
    void forceNeverReplacesAnInput() {
        train(3);
        Cli.fails(2, "also uses", "predict", model, FRUIT, "--force", "-o", model);
    }

    @Test
    void noTwoColumnsHaveOneName() throws IOException {
        train(2);
        Path data =
                Files.writeString(folder.resolve("new.csv"), "Score,grams,width_cm,colour,label\n7,170,7.8,red,pear\n");
        assertEquals(
                "label,Score,predicted label,predicted score",
                Cli.succeeds("predict", model, data, "--keep", "label,Score,label", "--scores")
                        .out()
                        .lines()
                        .findFirst()
                        .orElseThrow());
    }
}
