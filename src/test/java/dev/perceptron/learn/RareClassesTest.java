package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.data.Dataset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Probabilities, decisions and measures where some classes are rare. */
class RareClassesTest {
    private static final double[] SHARES = {0.8, 0.16, 0.04};

    /** Overlapping clouds, of which the first is the commonest. */
    private static Dataset clouds(int rows, int classes, long seed) {
        Random random = new Random(seed * 7919);
        int[] labels = random.doubles(rows)
                .mapToInt(at -> Math.min(classes - 1, at < 0.8 ? 0 : at < 0.96 ? 1 : 2))
                .toArray();
        float[] values = new float[3 * rows];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian() + (labels[i / 3] == i % 3 ? 1 : 0);
        }
        return Dataset.of(values, 3).withLabels(labels);
    }

    private static int truth(Dataset data, int row) {
        return Integer.parseInt(data.labelNames().get(data.labelCode(row)));
    }

    private static Model calibrated(int classes, boolean balanced) {
        return new Trainer(Options.defaults().with(Option.CLASS_WEIGHT, balanced ? "balanced" : "none"))
                .calibrating()
                .train(clouds(4000, classes, 1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void meanProbabilitiesAreTheShares(boolean balanced) {
        Model model = calibrated(3, balanced);
        Dataset test = clouds(8000, 3, 2);
        double[] probabilities = model.probabilities(test);
        for (int c = 0; c < 3; c++) {
            int own = c;
            assertEquals(
                    SHARES[c],
                    IntStream.range(0, 8000)
                            .mapToDouble(row -> probabilities[3 * row + own])
                            .average()
                            .orElseThrow(),
                    0.02);
        }
        // The shares alone score 0.60.
        assertTrue(model.evaluate(test).logLoss().orElseThrow() < 0.47);
    }

    @ParameterizedTest
    @CsvSource({"2,false", "2,true", "3,false", "3,true"})
    void theHighestWeightedProbabilityDecides(int classes, boolean balanced) {
        Model model = calibrated(classes, balanced);
        Dataset test = clouds(1000, classes, 2);
        List<Double> shares = model.calibration().orElseThrow().shares();
        String[] given = model.predict(test);
        assertArrayEquals(given, model.classesOf(model.scores(test)));
        for (int row = 0; row < given.length; row++) {
            double[] probabilities = model.probabilities(test.row(row));
            int best = IntStream.range(0, classes)
                    .boxed()
                    .max(Comparator.comparingDouble(c -> probabilities[c] / (balanced ? shares.get(c) : 1)))
                    .orElseThrow();
            assertEquals(Integer.toString(best), given[row]);
            assertEquals(given[row], model.predict(test.row(row)));
        }
        assertEquals(
                classes > 2 ? OptionalDouble.empty() : OptionalDouble.of(balanced ? shares.get(1) : 0.5),
                model.threshold(1));
    }

    @ParameterizedTest
    @CsvSource({"2,0", "2,1", "3,0", "3,2"})
    void eachPointOfACurveIsWhatItsThresholdGives(int classes, int c) {
        Model model = calibrated(classes, false);
        Dataset test = clouds(300, classes, 2);
        Evaluation evaluation = model.evaluateWithCurves(test, Options.defaults());
        double[][] curve = evaluation.precisionRecallCurve(c);
        double area = 0;
        assertEquals(301, curve[0].length);
        for (int i = 1; i < curve[0].length; i++) {
            Evaluation at =
                    model.withThreshold(Integer.toString(c), curve[2][i]).evaluate(test);
            assertEquals(at.recall(c), curve[0][i], 1e-12);
            assertEquals(at.precision(c), curve[1][i], 1e-12);
            area += (at.recall(c) - curve[0][i - 1]) * at.precision(c);
        }
        assertEquals(area, evaluation.averagePrecision(c).orElseThrow(), 1e-12);
        assertArrayEquals(curve[2], evaluation.rocCurve(c)[2]);
        assertEquals(area, evaluation.plus(evaluation).averagePrecision(c).orElseThrow(), 1e-12);
    }

    @Test
    void theTrainingAccuracyIsThatOfTheCalibratedModel() {
        Dataset data = clouds(2000, 2, 1);
        Training training = new Trainer().withThreshold("1", 0.05).run(data);
        assertEquals(training.model().evaluate(data).correct(), training.correct());
        assertEquals(
                IntStream.range(0, 2000).filter(row -> truth(data, row) == 0).count(), training.commonest());
    }

    @Test
    void aBatchOfUnusualSharesLeavesTheProbabilitiesAlone() {
        Model model = calibrated(2, false);
        Dataset more = clouds(1200, 2, 3), test = clouds(4000, 2, 2);
        int[] rows = IntStream.range(0, 1200)
                .filter(row -> truth(more, row) == 1 || row < 150)
                .toArray();
        Model after = new Trainer()
                .from(model)
                .train(Dataset.of(IntStream.of(rows).mapToObj(more::row).toArray(float[][]::new))
                        .withLabels(
                                IntStream.of(rows).map(row -> truth(more, row)).toArray()));
        assertNotEquals(model.calibration(), after.calibration());
        assertEquals(
                model.evaluate(test).logLoss().orElseThrow(),
                after.evaluate(test).logLoss().orElseThrow(),
                0.02);
    }

    @Test
    void aThresholdStaysWithItsClassAsOthersJoin() {
        OnlineLearner learner = OnlineLearner.from(calibrated(2, true).withThreshold("1", 0.3));
        learner.learn(new float[] {0, 0, 9}, "-5");
        assertEquals(List.of("-5", "0", "1"), learner.model().classes());
        assertEquals(OptionalDouble.of(0.3), learner.model().threshold(2));
    }

    @Test
    void theLowestLogLossIsTheBest() {
        Tuner.Result result = new Tuner(Options.defaults(), 2)
                .by(Metric.LOG_LOSS)
                .over(Option.L1, "1000", "0")
                .run(clouds(600, 3, 1));
        assertEquals(Map.of("l1", "0"), result.best().varied());
        assertTrue(result.trials().get(0).score() > result.best().score());
    }

    @Test
    void objectsDescribeThemselvesBriefly() {
        Dataset data = Dataset.of(new float[] {-1, 1}, 1).withLabels("a", "b");
        Model model = new Trainer().train(data);
        assertEquals("Dataset[2 rows; 1 features; 2 labels]", data.toString());
        assertEquals("LinearModel[1 features; classes a, b]", model.toString());
        assertEquals(
                "Evaluation[2 of 2 right; accuracy 1.0000; balanced accuracy 1.0000]",
                model.evaluate(data).toString());
    }

    /** Classes far apart, with so many rows each. */
    private static Dataset apart(long seed, int... rows) {
        Random random = new Random(seed * 7919);
        int[] labels = IntStream.range(0, rows.length)
                .flatMap(c -> IntStream.generate(() -> c).limit(rows[c]))
                .toArray();
        float[] values = new float[labels.length * rows.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian() + (labels[i / rows.length] == i % rows.length ? 10 : 0);
        }
        return Dataset.of(values, rows.length).withLabels(labels);
    }

    @ParameterizedTest
    @CsvSource({"100 1,none", "100 1,balanced", "100 2,balanced", "100 100 2,balanced", "1 1 1 1 1 1 1 1 1 1,none"})
    void calibrationKeepsClassesOfOneOrTwoRows(String rows, String weights) {
        int[] counts =
                Stream.of(rows.split(" ", -1)).mapToInt(Integer::parseInt).toArray();
        Trainer trainer = new Trainer(Options.defaults().with(Option.CLASS_WEIGHT, weights));
        Dataset data = apart(1, counts),
                test = apart(2, IntStream.of(counts).map(count -> 100).toArray());
        double plain = trainer.train(data).evaluate(test).accuracy(),
                calibrated = trainer.calibrating().train(data).evaluate(test).accuracy();
        assertTrue(calibrated > plain - 0.03, calibrated + " against " + plain);
    }
}
