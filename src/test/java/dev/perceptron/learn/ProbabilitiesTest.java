package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.internal.model.Ranking;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbabilitiesTest {
    /** Labels drawn from a known softmax; returns them with the log loss of the truth. */
    private static double draw(Fixtures.Points points, int classes, Random random) {
        double loss = 0;
        for (int i = 0; i < points.y().length; i++) {
            float[] row = points.x()[i];
            double[] odds = IntStream.range(0, classes)
                    .mapToDouble(c -> Math.exp(1.5 * row[c]))
                    .toArray();
            double sum = Arrays.stream(odds).sum();
            int label = 0;
            for (double left = random.nextDouble() * sum - odds[0];
                    left > 0 && label < classes - 1;
                    left -= odds[label]) {
                label++;
            }
            points.y()[i] = label;
            loss -= Math.log(odds[label] / sum);
        }
        return loss / points.y().length;
    }

    @ParameterizedTest
    @CsvSource({"2, kernel=none", "4, kernel=none", "2, kernel=linear"})
    void theLogLossComesCloseToThatOfTheTruth(int classes, String options) throws IOException {
        Fixtures.Points train = Fixtures.gaussian(1, 2000, 4, classes, 0);
        Fixtures.Points test = Fixtures.gaussian(2, 3000, 4, classes, 0);
        draw(train, classes, new Random(3));
        double truth = draw(test, classes, new Random(4));
        Model model = Fixtures.reloaded(
                new Trainer(Given.options(options + " epochs=10")).calibrating().train(train.dataset()));
        double[] probabilities = model.probabilities(test.dataset());
        double loss = -IntStream.range(0, 3000)
                .mapToDouble(i -> Math.log(probabilities[i * classes + test.y()[i]]))
                .average()
                .orElseThrow();
        assertEquals(loss, model.evaluate(test.dataset()).logLoss().orElseThrow(), 1e-9);
        assertEquals(truth, loss, 0.04 * truth);
        assertArrayEquals(Arrays.copyOf(probabilities, classes), model.probabilities(test.x()[0]));
        assertEquals(1, Arrays.stream(probabilities, 0, classes).sum(), 1e-12);
    }

    @Test
    void aThresholdDecidesAndTrainingOnKeepsIt() {
        Dataset data = Fixtures.gaussian(1, 500, 3, 2, 1).dataset();
        Model model = new Trainer().calibrating().train(data);
        double[] probabilities = model.probabilities(data);
        String[] classes = model.withThreshold(0.8).predict(data);
        assertArrayEquals(classes, model.withThreshold(0.8).classesOf(model.scores(data)));
        for (int row = 0; row < 500; row++) {
            assertEquals(probabilities[2 * row + 1] >= 0.8 ? "1" : "0", classes[row]);
        }
        Model more = new Trainer().from(model.withThreshold(0.8)).train(data);
        assertEquals(0.8, more.calibration().orElseThrow().threshold());
        Model plain = new Trainer().train(data);
        assertTrue(assertThrows(IllegalArgumentException.class, () -> plain.probabilities(data))
                .getMessage()
                .contains("`calibrate`"));
    }

    @Test
    void rankingMeasuresEqualTheirDefinitionsWithTies() {
        Random random = new Random(1);
        double[] positive = random.ints(60, -3, 9).asDoubleStream().toArray();
        double[] negative = random.ints(90, -8, 4).asDoubleStream().toArray();
        double wins = 0;
        double precisions = 0;
        for (double score : positive) {
            wins += Arrays.stream(negative)
                    .map(other -> (Math.signum(score - other) + 1) / 2)
                    .sum();
            double found = (double)
                    Arrays.stream(positive).filter(other -> other >= score).count();
            precisions += found
                    / (found
                            + (double) Arrays.stream(negative)
                                    .filter(other -> other >= score)
                                    .count());
        }
        Ranking ranking = ranked(positive, Arrays.copyOf(negative, 30))
                .plus(ranked(new double[0], Arrays.copyOfRange(negative, 30, 90)));
        assertEquals(wins / (60 * 90), ranking.auc(), 1e-12);
        assertEquals(precisions / 60, ranking.averagePrecision(), 1e-12);
    }

    @Test
    void aRankingOfManyScoresIsBounded() {
        Random random = new Random(1);
        Ranking ranking = ranked(
                random.doubles(300_000, 0.5, 1.5).toArray(),
                random.doubles(300_000).toArray());
        assertTrue(ranking.roc()[0].length <= (1 << 18) + 1);
        assertEquals(0.875, ranking.auc(), 0.002);
    }

    private static Ranking ranked(double[] positive, double[] negative) {
        long[] keys = DoubleStream.concat(Arrays.stream(positive), Arrays.stream(negative))
                .mapToLong(Ranking::keyOf)
                .toArray();
        return Ranking.of(
                keys,
                IntStream.range(0, keys.length)
                        .map(row -> row < positive.length ? 1 : 0)
                        .toArray(),
                1,
                1);
    }
}
