package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Jvm;
import dev.perceptron.data.Dataset;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.Weights;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that fit a small heap run in it, and one that cannot is refused with the size that it needs. */
class MemoryIT {
    private static final List<String> SMALL =
            List.of(Jvm.VECTORS, "-Xmx128m", "-XX:+UseG1GC", "-XX:ActiveProcessorCount=64");

    @TempDir
    Path folder;

    @Test
    void aLongFirstRowAndManyDroppedModels() throws Exception {
        Jvm.Result result = Jvm.runClass(SMALL, MemoryIT.class);
        assertEquals(0, result.code(), result.err());
    }

    public static void main(String[] args) {
        int[][] indices = new int[100_000][];
        Arrays.setAll(indices, row -> row == 0 ? IntStream.range(0, 200_000).toArray() : new int[] {row});
        float[][] values = new float[indices.length][];
        Arrays.setAll(values, row -> new float[indices[row].length]);
        Arrays.stream(values).forEach(row -> Arrays.fill(row, 1));
        Dataset data = Dataset.sparse(200_000, indices, values)
                .withLabels(IntStream.range(0, 100_000).map(row -> row % 2).toArray());
        Model model = new Trainer(Given.options("epochs=1")).train(data);
        model.predict(indices[1], values[1]);
        WeakReference<Weights> weights =
                new WeakReference<>(((Learned.Linear) Fixtures.inside(model).learned()).weights());
        model = null;
        System.gc();
        assertNull(weights.get());
    }

    @Test
    void manyWideModelsThatHaveScoredRows() throws Exception {
        Jvm.Result result = Jvm.runClass(SMALL, ManyModels.class);
        assertEquals(0, result.code(), result.err());
    }

    /** The copies that these models make of their weights would take twice the heap. */
    static final class ManyModels {
        private ManyModels() {}

        public static void main(String[] args) {
            int width = 20_000, rows = 32;
            float[] values = new float[rows * width];
            Random random = new Random(1);
            for (int i = 0; i < values.length; i++) {
                values[i] = random.nextFloat() - 0.5f;
            }
            Dataset data = Dataset.of(values, width)
                    .withLabels(IntStream.range(0, rows).map(row -> row % 3).toArray());
            List<Model> models = Stream.generate(() -> new Trainer(Given.options("epochs=1")).train(data))
                    .limit(50)
                    .toList();
            for (Model model : models) {
                assertArrayEquals(model.predict(data), model.classesOf(model.scores(data)));
            }
        }
    }

    private Jvm.Result run(Object... words) throws Exception {
        return Jvm.run(
                SMALL,
                Stream.concat(Stream.of("-jar", Jvm.JAR), Stream.of(words)).toArray());
    }

    @Test
    void tuningOnManyCores() throws Exception {
        Path data = Files.writeString(
                folder.resolve("data.csv"),
                Fixtures.points(1, 20_000, 80, 3, 0.1, r -> 50 + r.nextInt(9)).csv());
        Jvm.Result result = run("tune", data, "--folds=8", "--grid=margin=0,1,2,3,4,5,6,7", "--epochs=2");
        assertEquals(0, result.code(), result.err());
    }

    @Test
    void scoresOfVeryManyClasses() throws Exception {
        Path data = Files.writeString(
                folder.resolve("data.svm"),
                IntStream.range(0, 10_000)
                        .mapToObj(c -> "c" + c + " 1:" + c + "\n")
                        .collect(Collectors.joining()));
        Path model = folder.resolve("model.json");
        assertEquals(0, run("train", data, "--epochs=1", "-o", model).code());
        Files.writeString(data, "1:0\n".repeat(2000));
        Process process = Jvm.builder(SMALL, "-jar", Jvm.JAR, "predict", model, data, "--scores")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertEquals(0, process.waitFor());
    }

    @Test
    void weightsThatCannotFit() throws Exception {
        Path data = Files.writeString(
                folder.resolve("data.svm"),
                IntStream.range(0, 5000)
                        .mapToObj(c -> "c" + c + " " + 10 * c + ":1\n")
                        .collect(Collectors.joining()));
        Jvm.Result result = run("train", data);
        assertEquals(1, result.code());
        assertTrue(result.err().contains("the weights of 5000 classes and 49991 columns need 6674 MiB"), result.err());
    }
}
