package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Dataset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RulesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "rule=classic",
                "rule=averaged rate=0.3",
                "rule=batch rate=0.5",
                "multiclass=ovr",
                "rule=batch multiclass=ovr",
                "shards=3",
                "rule=classic shards=2 multiclass=ovr",
                "margin=2 rate=0.5",
                "margin=1 multiclass=ovr",
                "l2=0.002",
                "l1=0.004 rate=2",
                "rule=classic l1=0.002 l2=0.001",
                "rule=batch l1=0.01 l2=0.1",
                "l1=0.002 l2=0.001 shards=2",
                "class-weight=balanced",
                "rule=batch class-weight=balanced"
            })
    void agreesWithThePlainLoop(String settings) {
        for (int classes : new int[] {2, 5}) {
            for (int width : new int[] {6, 70}) {
                Points points = Fixtures.gaussian(width, 300, width, classes, 0.5);
                float[] weights = new float[300];
                for (int i = 0; i < weights.length; i++) {
                    weights[i] = 0.5f + i % 3;
                }
                Options options = Given.options(settings + " epochs=4 shuffle=false scale=2");
                Textbook expected = new Textbook(points, weights, options);
                Training training = new Trainer(options).run(points.dataset().withWeights(weights));
                LinearModel model = (LinearModel) training.model();
                assertEquals(expected.mistakes, training.mistakes());
                for (int plane = 0; plane < model.planes(); plane++) {
                    double[] actual = Arrays.copyOf(model.weights(plane), width + 1);
                    actual[width] = model.bias(plane);
                    assertArrayEquals(expected.plane(plane), actual, 1e-4);
                }
                assertEquals(model.evaluate(points.dataset()).correct(), training.correct());
            }
        }
    }

    @Test
    void batchChunksAddUpToThePlainStep() {
        Points points = Fixtures.gaussian(1, 13_000, 4, 2, 0.2);
        float[] ones = new float[13_000];
        Arrays.fill(ones, 1);
        Options options = Given.options("rule=batch epochs=3 scale=none");
        double[] expected = new Textbook(points, ones, options).plane(0);
        assertArrayEquals(
                Arrays.copyOf(expected, 4),
                ((LinearModel) new Trainer(options).train(points.dataset())).weights(0),
                1e-6);
    }

    @Test
    void aConvergedModelClassifiesEveryTrainingRow() {
        int converged = 0;
        for (String settings : List.of(
                "",
                "rule=classic",
                "rule=batch",
                "multiclass=ovr",
                "shards=3",
                "kernel=rbf",
                "kernel=poly rule=classic",
                "init=random l2=0.0001")) {
            for (int seed = 0; seed < 6; seed++) {
                Dataset data = Fixtures.gaussian(seed, 25, 12, 2 + seed % 2, 0).dataset();
                Training training = new Trainer(Given.options(settings)).run(data);
                if (training.stopReason() == StopReason.CONVERGED) {
                    assertEquals(25, training.model().evaluate(data).correct(), settings);
                    converged++;
                }
            }
        }
        assertTrue(converged > 40, converged + " runs converged");
    }

    @Test
    void aRowOfWeightZeroIsLeftOut() {
        Points points = Fixtures.gaussian(1, 100, 5, 2, 0.2);
        float[] weights = new float[100];
        Arrays.fill(weights, 0, 60, 1);
        assertEquals(
                Fixtures.json(new Trainer().train(points.slice(0, 60).dataset())),
                Fixtures.json(new Trainer().train(points.dataset().withWeights(weights))));
    }

    @Test
    void aClassWhoseRowsAllWeighZeroGetsNoPlane() {
        Dataset data =
                Dataset.of(new float[] {1, -1, 5}, 1).withLabels("a", "b", "c").withWeights(1, 1, 0);
        Model model = new Trainer().train(data);
        assertEquals(List.of("a", "b"), model.classes());
        assertEquals(2, new Trainer().from(model).train(data).classes().size());
        assertThrows(IllegalArgumentException.class, () -> new Trainer().train(data.withWeights(1, 0, 0)));
    }

    @Test
    void theSeedDecidesTheOrderAndTheStart() {
        Dataset data = Fixtures.gaussian(1, 100, 5, 2, 0.2).dataset();
        for (String settings : List.of("", "init=random shuffle=false")) {
            Options options = Given.options(settings).withEpochs(3);
            String model = Fixtures.learned(new Trainer(options).train(data));
            assertEquals(model, Fixtures.learned(new Trainer(options).train(data)));
            assertNotEquals(model, Fixtures.learned(new Trainer(options.withSeed(2)).train(data)));
        }
    }

    @Test
    void aRandomStartIsUniformWithinOne() {
        Dataset data = Fixtures.gaussian(1, 10, 2000, 2, 0).dataset();
        LinearModel model =
                (LinearModel) new Trainer(Given.options("init=random scale=4 rate=1e-12 epochs=1")).train(data);
        var scaled = Arrays.stream(model.weights(0)).map(weight -> 4 * weight).summaryStatistics();
        assertEquals(-0.99, scaled.getMin(), 0.0101);
        assertEquals(0.99, scaled.getMax(), 0.0101);
        assertEquals(0, scaled.getAverage(), 0.05);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 10, 200})
    void rowsSortedByClassTrainAsWellAsMixedOnes(int classes) {
        Points all = Fixtures.gaussian(3, 40_000, 20, classes, 0.02);
        Dataset test = all.slice(30_000, 40_000).dataset();
        double mixed = new Trainer()
                .train(all.slice(0, 30_000).dataset())
                .evaluate(test)
                .accuracy();
        double sorted = new Trainer()
                .train(all.slice(0, 30_000).sortedByClass().dataset())
                .evaluate(test)
                .accuracy();
        assertTrue(sorted > mixed - 0.01, sorted + " against " + mixed);
    }

    @Test
    void l1RemovesNoiseColumns() {
        Points signal = Fixtures.gaussian(5, 3000, 4, 2, 0.02);
        Points noise = Fixtures.gaussian(6, 3000, 54, 2, 0);
        for (int i = 0; i < 3000; i++) {
            System.arraycopy(signal.x()[i], 0, noise.x()[i], 0, 4);
        }
        Dataset data = new Points(noise.x(), signal.y()).dataset();
        LinearModel model = (LinearModel) new Trainer(Options.defaults().withL1(0.003)).train(data);
        assertTrue(Arrays.stream(model.weights(0), 4, 54)
                        .filter(weight -> weight == 0)
                        .count()
                >= 40);
        assertTrue(model.evaluate(data).accuracy() > 0.93);
    }

    @Test
    void balancingRaisesTheRareClassesRecall() {
        Random random = new Random(1);
        int[] y = IntStream.range(0, 20_400).map(i -> i % 51 == 0 ? 1 : 0).toArray();
        float[][] x = IntStream.of(y)
                .mapToObj(label ->
                        new float[] {(float) random.nextGaussian() + 1.5f * label, (float) random.nextGaussian() + label
                        })
                .toArray(float[][]::new);
        Points points = new Points(x, y);
        Dataset train = points.slice(0, 10_200).dataset();
        Dataset test = points.slice(10_200, 20_400).dataset();
        double plain = new Trainer().train(train).evaluate(test).recall(1);
        double balanced = new Trainer(Options.defaults().withBalancedClasses(true))
                .train(train)
                .evaluate(test)
                .recall(1);
        assertTrue(balanced > plain + 0.2, balanced + " against " + plain);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rule=classic", "kernel=rbf gamma=0.001"})
    void earlyStoppingKeepsTheBestEpoch(String settings) {
        Points points = Fixtures.gaussian(2, 600, 20, 3, 0.4);
        List<Double> accuracies = new ArrayList<>();
        List<String> models = new ArrayList<>();
        Training training = new Trainer(Given.options(settings).withValidation(0.25))
                .onEpoch(epoch -> {
                    accuracies.add(epoch.validationAccuracy().orElseThrow());
                    models.add(Fixtures.learned(epoch.model().get()));
                })
                .run(points.dataset());
        double best = accuracies.stream().max(Double::compare).orElseThrow();
        Evaluation held = training.validation().orElseThrow();
        assertEquals(StopReason.EARLY_STOPPING, training.stopReason());
        assertEquals(accuracies.indexOf(best) + 6, accuracies.size());
        assertEquals(models.get(accuracies.lastIndexOf(best)), Fixtures.learned(training.model()));
        assertEquals(best, held.accuracy());
        assertEquals(training.model().evaluate(points.dataset()).correct(), training.correct() + held.correct());
        for (int c = 0; c < 3; c++) {
            int label = c;
            assertEquals(
                    Math.round(IntStream.of(points.y()).filter(y -> y == label).count() / 4.0), held.support(c));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kernel=rbf rule=batch",
                "kernel=rbf l1=1",
                "kernel=poly shards=2",
                "kernel=linear init=random",
                "rule=batch margin=1",
                "rule=batch shards=2",
                "gamma=1",
                "kernel=rbf degree=2",
                "rate=0",
                "epochs=0",
                "scale=-1",
                "validation=1",
                "rule=best",
                "margin=NaN",
                "positive=1,,2"
            })
    void whatIsNotSupportedIsRefused(String settings) {
        assertThrows(OptionException.class, () -> new Trainer(Given.options(settings)));
    }

    @Test
    void overflowIsAnErrorAndNotAModel() {
        Dataset data = Fixtures.points(1, 50, 20, 2, 0.5, random -> 3e38 * random.nextDouble())
                .dataset();
        assertThrows(IllegalArgumentException.class, () -> new Trainer(Given.options("scale=none")).train(data));
        assertThrows(
                IllegalArgumentException.class, () -> new Trainer(Given.options("scale=none kernel=rbf")).train(data));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shards=4", "multiclass=ovr", "kernel=rbf"})
    void anInterruptEndsTrainingAndLeavesNoThread(String settings) throws InterruptedException {
        Dataset data = Fixtures.gaussian(1, 4000, 100, 4, 0.3).dataset();
        List<Boolean> hadWorkers = new ArrayList<>();
        Trainer trainer = new Trainer(Given.options(settings).withThreads(3)).onEpoch(epoch -> {
            hadWorkers.add(workersExist());
            Thread.currentThread().interrupt();
        });
        assertThrows(CancellationException.class, () -> trainer.train(data));
        assertTrue(Thread.interrupted());
        assertEquals(List.of(true), hadWorkers);
        Fixtures.awaitWorkers();
    }

    private static boolean workersExist() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().startsWith("perceptron-worker"));
    }
}
