package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import dev.perceptron.files.DataFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows in memory and on disk give one model, and under the defaults only the proportions of their weights matter. */
class OnePathTest {
    private static void assertStreamingEqualsMemory(String text) throws IOException {
        DataFile file = Fixtures.file(text);
        try (SpooledData disk = file.spool()) {
            Training memory = new Trainer().run(file.read());
            Training streamed = new Trainer().run(disk);
            assertEquals(Fixtures.json(memory.model()), Fixtures.json(streamed.model()));
            assertEquals(
                    List.of(memory.mistakes(), memory.correct()), List.of(streamed.mistakes(), streamed.correct()));
        }
    }

    private static boolean droppedItsMargin(Model model) {
        return Fixtures.inside(model).spec().margin() == 0;
    }

    @Test
    void smallSeparableSetsAreRetriedAlikeAndListenersHearOnlyTheKeptRun() throws IOException {
        int retried = 0;
        for (int seed = 0; seed < 8; seed++) {
            Fixtures.Points points = Fixtures.gaussian(seed, 100, 3, 2, 0);
            assertStreamingEqualsMemory(points.csv());
            List<Long> heard = new ArrayList<>();
            List<Update> updates = new ArrayList<>();
            Training run = new Trainer()
                    .onEpoch(epoch -> heard.add(epoch.mistakes()))
                    .onUpdate(updates::add)
                    .run(points.dataset());
            assertEquals(run.mistakes(), heard);
            assertEquals(heard.stream().mapToLong(count -> count).sum(), updates.size());
            assertEquals(Fixtures.json(new Trainer().train(points.dataset())), Fixtures.json(run.model()));
            retried += droppedItsMargin(run.model()) ? 1 : 0;
        }
        assertTrue(retried > 0);
    }

    @Test
    void aClassWhoseRowsAllWeighZeroIsLeftOutOnDiskToo() throws IOException {
        String text = "a 1:1\nc cost:0 1:5\nb cost:2 1:-1\na cost:0.5 1:2\n";
        assertStreamingEqualsMemory(text);
        try (SpooledData disk = Fixtures.file(text).spool();
                SpooledData empty = Fixtures.file("a cost:0 1:1\n").spool()) {
            assertEquals(List.of("a", "b"), new Trainer().train(disk).classes());
            assertThrows(IllegalArgumentException.class, () -> new Trainer().train(empty));
        }
    }

    /** The shapes give many windows, groups of blocks, and rows too long for a block to fit a window. */
    @ParameterizedTest
    @CsvSource({"140000, 6, 3", "30000, 50, 2", "8300, 1100, 2"})
    void largeFilesStreamToTheModelOfMemory(int rows, int width, int classes) throws IOException {
        Fixtures.Points points = Fixtures.points(1, rows, width, classes, 0.1, random -> random.nextInt(40) / 4.0);
        for (int row = 0; row < rows; row++) {
            points.x()[row][0] = row % 50 == 0 ? Float.NaN : 1000 + row % 7;
        }
        assertStreamingEqualsMemory(points.csv());
    }

    @ParameterizedTest
    @ValueSource(floats = {1e-30f, 1e-4f, 1e6f})
    void equalWeightsOfAnySizeGiveTheModelOfNoWeights(float size) {
        Dataset data = Fixtures.gaussian(1, 1500, 4, 3, 0.1).dataset();
        float[] weights = new float[1500];
        Arrays.fill(weights, size);
        Trainer trainer = new Trainer();
        Model plain = trainer.train(data);
        assertEquals(Fixtures.json(plain), Fixtures.json(trainer.train(data.withWeights(weights))));
        assertEquals(
                Fixtures.json(trainer.from(plain).train(data)),
                Fixtures.json(trainer.from(plain).train(data.withWeights(weights))));
        assertArrayEquals(
                trainer.calibrating().train(data).probabilities(data),
                trainer.calibrating().train(data.withWeights(weights)).probabilities(data),
                1e-9);

        OnlineLearner unweighted = new OnlineLearner(4, Options.defaults());
        OnlineLearner weighted = new OnlineLearner(4, Options.defaults());
        unweighted.learn(data);
        weighted.learn(data.withWeights(weights));
        assertEquals(Fixtures.json(unweighted.model()), Fixtures.json(weighted.model()));
    }

    @Test
    void proportionsStillCountAndAnExplicitMarginLeavesWeightsAlone() {
        Dataset data = Dataset.of(new float[] {1, 1, 1}, 1).withLabels("a", "b", "b");
        assertEquals(
                "a",
                new Trainer().train(data.withWeights(0.008f, 0.001f, 0.001f)).predict(1));
        assertEquals(
                "b",
                new Trainer().train(data.withWeights(0.001f, 0.001f, 0.001f)).predict(1));
        Dataset pair = Dataset.of(new float[] {1, -1}, 1).withLabels("b", "a").withWeights(3, 3);
        assertEquals(
                6, ((LinearModel) new Trainer(Given.options("rule=classic scale=none")).train(pair)).weights(0)[0]);
    }

    @Test
    void aHugeAutomaticMarginCanBeCalibrated() {
        Dataset data = Fixtures.points(1, 100, 2, 2, 0.3, random -> 1e16 * random.nextGaussian())
                .dataset();
        assertTrue(new Trainer(Given.options("scale=none"))
                .calibrating()
                .train(data)
                .calibration()
                .isPresent());
    }

    @Test
    void theSmallestWeightsKeepTheirProportions() {
        Dataset data = Dataset.of(new float[] {1, 2, 4}, 1).withLabels("a", "a", "b");
        Dataset plain = data.withWeights(1, 1, 2);
        Dataset tiny = data.withWeights(Float.MIN_VALUE, Float.MIN_VALUE, 2 * Float.MIN_VALUE);
        assertEquals(Fixtures.json(new Trainer().train(plain)), Fixtures.json(new Trainer().train(tiny)));
        assertEquals(Fixtures.json(online(plain)), Fixtures.json(online(tiny)));
    }

    private static Model online(Dataset data) {
        OnlineLearner learner = new OnlineLearner(data.columns(), Options.defaults());
        learner.learn(data);
        return learner.model();
    }

    @Test
    void aKernelModelWhoseCoefficientsOverflowIsRefused() {
        Dataset data =
                Dataset.of(new float[] {1, 1, 2}, 1).withLabels("a", "b", "b").withWeights(3e38f, 3e38f, 3e38f);
        Trainer trainer = new Trainer(Given.options("kernel=rbf rule=classic epochs=20"));
        assertTrue(assertThrows(IllegalArgumentException.class, () -> trainer.train(data))
                .getMessage()
                .contains("row weights"));
    }
}
