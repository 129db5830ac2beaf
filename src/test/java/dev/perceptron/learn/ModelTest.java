package dev.perceptron.learn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Dataset;
import dev.perceptron.files.ModelFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelTest {
    private final Points points =
            Fixtures.points(1, 700, 60, 3, 0.1, random -> random.nextInt(3) * random.nextGaussian());

    ModelTest() {
        for (float[] row : points.x()) {
            row[20] += 100;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "positive=1", "kernel=rbf", "kernel=linear scale=3"})
    void oneRowManyRowsAndAReloadedModelAgreeFromManyThreads(String settings) throws IOException {
        Model model = new Trainer(Given.options(settings).withEpochs(2)).train(points.dataset());
        String[] classes = model.predict(points.dataset());
        double[] scores = model.scores(points.dataset());
        assertArrayEquals(classes, model.classesOf(scores));
        assertArrayEquals(scores, Fixtures.reloaded(model).scores(points.dataset()));
        IntStream.range(0, 700).parallel().forEach(i -> {
            float[] row = points.x()[i];
            double[] own = new double[model.planes()];
            model.scores(row, own);
            assertArrayEquals(Arrays.copyOfRange(scores, i * own.length, (i + 1) * own.length), own);
            assertEquals(classes[i], model.predict(row));
            int[] indices = IntStream.range(0, 60)
                    .map(j -> 59 - j)
                    .filter(j -> row[j] != 0)
                    .toArray();
            float[] values = new float[indices.length];
            for (int k = 0; k < values.length; k++) {
                values[k] = row[indices[k]];
            }
            assertEquals(classes[i], model.predict(indices, values));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "kernel=rbf"})
    void oneRowAllocatesNothing(String settings) {
        Model model = new Trainer(Given.options(settings).withEpochs(1)).train(points.dataset());
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = 0;
        for (int pass = 0; pass < 2; pass++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (float[] row : points.x()) {
                model.predict(row);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertTrue(allocated < 8L * points.x().length, allocated + " bytes");
    }

    @Test
    void rowsThatDoNotFitAreRefused() {
        Model model = new Trainer().train(points.dataset());
        assertThrows(IllegalArgumentException.class, () -> model.predict(1, 2));
        assertThrows(IllegalArgumentException.class, () -> model.predict(Dataset.of(new float[59], 59)));
        for (float bad : new float[] {Float.NaN, Float.NEGATIVE_INFINITY}) {
            float[] row = new float[60];
            row[3] = bad;
            assertThrows(IllegalArgumentException.class, () -> model.predict(row));
        }
    }

    @Test
    void evaluationCountsAsByHand() {
        // w = (1, 1) and b = -3; the scores below are 3, 0, -2, 1, -1 and 7.
        Model model = new Trainer(Given.options("rule=classic shuffle=false scale=none"))
                .train(Dataset.of(new float[] {3, 3, 4, 3, 1, 1}, 2).withLabels("yes", "yes", "no"));
        Evaluation evaluation = model.evaluate(Dataset.of(new float[] {3, 3, 1, 2, 0, 1, 2, 2, 1, 1, 5, 5}, 2)
                .withLabels("yes", "yes", "yes", "no", "no", "maybe"));
        assertEquals(6, evaluation.rows());
        assertEquals(3, evaluation.correct());
        assertEquals(3, evaluation.loss());
        assertEquals(1, evaluation.confusion(0, 1));
        assertEquals(2, evaluation.confusion(1, 1));
        assertEquals(0.5, evaluation.precision(1));
        assertEquals(2.0 / 3, evaluation.recall(1));
        assertEquals(4.0 / 7, evaluation.f1(1));
        assertEquals(Map.of("maybe", 1L), evaluation.unseenLabels());
        assertEquals(2, evaluation.plus(evaluation).confusion(1, 0));
    }

    @Test
    void classesSortByValueOrElseAsText() {
        Dataset data = Dataset.of(new float[] {1, 2, 3, 4}, 1);
        assertEquals(
                "[-1, 9, 10]",
                new Trainer()
                        .train(data.withLabels("10", "9", "-1.0", "+9"))
                        .classes()
                        .toString());
        assertEquals(
                "[10, 9, true]",
                new Trainer()
                        .train(data.withLabels("9", "TRUE", "10", "True"))
                        .classes()
                        .toString());
    }

    @Test
    void aScoreThatOverflowsIsAnError() throws IOException {
        Dataset far =
                Dataset.of(new float[] {3e38f, 3.1e38f, 2.9e38f, 3.2e38f}, 1).withLabels(0, 1, 0, 1);
        Model centred = new Trainer().train(far);
        assertThrows(IllegalArgumentException.class, () -> centred.scores(new float[] {-3e38f}, new double[1]));
        assertThrows(IllegalArgumentException.class, () -> centred.predict(Dataset.of(new float[] {-3e38f}, 1)));
        String file = Fixtures.json(new Trainer(Given.options("rule=classic")).train(points.dataset()))
                .replace("\"factor\":1.0", "\"factor\":1e300");
        Model huge = ModelFile.load("model", () -> new ByteArrayInputStream(file.getBytes(UTF_8)));
        float[] row = new float[60];
        Arrays.fill(row, 1e30f);
        assertThrows(IllegalArgumentException.class, () -> huge.scores(row, new double[3]));
    }

    @ParameterizedTest
    @ValueSource(strings = {"scale=none", "positive=1 scale=none", "", "kernel=rbf"})
    void aLargeArrayIsCheckedWhereItIsUsed(String settings) {
        Trainer trainer = new Trainer(Given.options(settings + " epochs=1"));
        Model model = trainer.train(points.dataset());
        for (float bad : new float[] {Float.NaN, Float.POSITIVE_INFINITY}) {
            float[] values = new float[5000 * 60];
            values[4000 * 60 + 2] = bad;
            Dataset data = Dataset.of(values, 60)
                    .withLabels(IntStream.range(0, 5000).map(row -> row % 3).toArray());
            for (Executable use : List.<Executable>of(
                    () -> model.predict(data),
                    () -> model.scores(data),
                    () -> trainer.train(data),
                    () -> OnlineLearner.from(new Trainer().train(points.dataset()))
                            .learn(data))) {
                assertEquals(
                        "row 4000, column 2 is " + bad,
                        assertThrows(IllegalArgumentException.class, use).getMessage());
            }
        }
    }
}
