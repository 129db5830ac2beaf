package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Dataset;
import dev.perceptron.internal.features.Scaling;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScalingTest {
    @Test
    void autoCentresOnlyFarColumnsAndDividesByTheDeviationOrTheRootMeanSquareOfNonZeros() throws IOException {
        Dataset data = Fixtures.file(
                        "year,thin,constant,gappy,label\n2007,0,5,1,a\n2008,3,5,,b\n2009,0,5,-5,a\n2008,4,5,1,b\n")
                .read();
        Scaling scaling = Fixtures.inside(new Trainer().train(data)).spec().scaling();
        assertArrayEquals(new float[] {2008, 0, 0, 0}, scaling.centres);
        assertArrayEquals(new float[] {2008, 1.75f, 5, -1}, scaling.fills);
        assertArrayEquals(
                new float[] {(float) Math.sqrt(2), (float) (1 / Math.sqrt(12.5)), 0, (float) (1 / Math.sqrt(7))},
                scaling.inverses);
    }

    @Test
    void theSizesOfColumnsDoNotMatter() {
        Points points = Fixtures.gaussian(1, 500, 40, 3, 0.1);
        Training plain = new Trainer().run(points.dataset());
        for (float[] row : points.x()) {
            for (int j = 0; j < row.length; j++) {
                row[j] = Math.scalb(row[j], 4 * (j - 20));
            }
        }
        assertEquals(plain.mistakes(), new Trainer().run(points.dataset()).mistakes());
    }

    @Test
    void weightsAndBiasAreForRawInputWhichStaysUntouched() {
        Points points = Fixtures.points(1, 200, 3, 2, 0.1, random -> 1000 + random.nextGaussian());
        float[] flat = new float[600];
        for (int i = 0; i < 600; i++) {
            flat[i] = points.x()[i / 3][i % 3];
        }
        float[] before = flat.clone();
        Training training = new Trainer().run(Dataset.of(flat, 3).withLabels(points.y()));
        LinearModel model = (LinearModel) training.model();
        assertArrayEquals(before, flat);
        assertTrue(training.correct() > 170);
        double[] w = model.weights(0);
        double[] score = new double[1];
        model.scores(points.x()[0], score);
        assertEquals(w[0] * flat[0] + w[1] * flat[1] + w[2] * flat[2] + model.bias(0), score[0], 1e-9);
    }

    @Test
    void veryWideDataCostsOnlyItsUsedColumns() throws IOException {
        Dataset data =
                Fixtures.file("1 5:1 99000000:2\n-1 70:3\n1 99000000:1\n").read();
        Model model = Fixtures.reloaded(new Trainer().train(data));
        assertTrue(Fixtures.json(model).contains("\"kept\":[5,70,99000000]"));
        assertEquals("[1, -1, 1]", Arrays.toString(model.predict(data)));
        assertEquals("-1", model.predict(new int[] {2_000_000_000, 6, 70}, new float[] {50, 50, 3}));
    }

    /** In the first piece the third column shows too little of itself; in the second it decides the class. */
    @ParameterizedTest
    @ValueSource(strings = {"tiny", "huge", "absent", "constant", "narrow"})
    void aScaleFromFewValuesIsRevised(String kind) {
        boolean isYear = kind.equals("constant") || kind.equals("narrow");
        Points first = Fixtures.gaussian(1, 1000, 3, 2, 0);
        Points second = Fixtures.gaussian(2, 5000, 3, 2, 0);
        for (int i = 0; i < 1000; i++) {
            float lone = kind.equals("tiny") ? 1e-4f : kind.equals("huge") ? 1e5f : kind.equals("narrow") ? 1 : 0;
            first.x()[i][2] = (isYear ? 2020 : 0) + (i == 0 ? lone : 0);
            first.y()[i] = first.x()[i][0] + first.x()[i][1] > 0 ? 1 : 0;
        }
        for (int i = 0; i < 5000; i++) {
            float[] row = second.x()[i];
            row[2] = isYear ? Math.round(2 * row[2]) : row[2];
            second.y()[i] = row[0] + row[1] + 2 * row[2] > 0 ? 1 : 0;
            row[2] += isYear ? 2026 : 0;
        }
        Dataset data = second.dataset();
        Model start = new Trainer().train(first.dataset());
        assertWithinTwoPoints(
                new Trainer().train(data), new Trainer().from(start).train(data), data);
        OnlineLearner learner = OnlineLearner.from(start);
        learner.learn(data);
        assertWithinTwoPoints(new Trainer(Given.options("epochs=1")).train(data), learner.model(), data);
    }

    @ParameterizedTest
    @ValueSource(ints = {2000, 20_000})
    void aLearnerOnSparseFractionsKeepsUpWithAFreshFit(int width) {
        Random random = new Random(width);
        double[] plane = random.doubles(width, -1, 1).toArray();
        int[][] indices = new int[50_000][];
        float[][] values = new float[indices.length][];
        int[] labels = new int[indices.length];
        for (int i = 0; i < labels.length; i++) {
            indices[i] = random.ints(20, 0, width).distinct().toArray();
            values[i] = new float[indices[i].length];
            double score = 0;
            for (int k = 0; k < values[i].length; k++) {
                values[i][k] = random.nextFloat();
                score += values[i][k] * plane[indices[i][k]];
            }
            labels[i] = score > 0 ? 1 : 0;
        }
        float[] firstRows = new float[labels.length];
        Arrays.fill(firstRows, 0, 40_000, 1);
        Dataset train =
                Dataset.sparse(width, indices, values).withLabels(labels).withWeights(firstRows);
        Dataset test = Dataset.sparse(
                        width, Arrays.copyOfRange(indices, 40_000, 50_000), Arrays.copyOfRange(values, 40_000, 50_000))
                .withLabels(Arrays.copyOfRange(labels, 40_000, 50_000));
        OnlineLearner learner = new OnlineLearner(width, Options.defaults());
        learner.learn(train);
        assertWithinTwoPoints(new Trainer(Given.options("epochs=1")).train(train), learner.model(), test);
    }

    private static void assertWithinTwoPoints(Model fresh, Model model, Dataset data) {
        double expected = fresh.evaluate(data).accuracy();
        double actual = model.evaluate(data).accuracy();
        assertTrue(actual > expected - 0.02, actual + " against " + expected);
    }
}
