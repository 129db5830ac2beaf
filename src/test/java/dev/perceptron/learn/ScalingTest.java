package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Dataset;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ScalingTest {
    @Test
    void autoCentresOnlyFarColumnsAndDividesByTheRootMeanSquareOfNonZeros() throws IOException {
        Dataset data = Fixtures.file(
                        "year,thin,constant,gappy,label\n2007,0,5,1,a\n2008,3,5,,b\n2009,0,5,-5,a\n2008,4,5,1,b\n")
                .read();
        ModelState.Inputs scaling = ModelState.of(new Trainer().train(data)).inputs();
        assertArrayEquals(new float[] {2008, 0, 0, 0}, scaling.centres());
        assertArrayEquals(new float[] {2008, 1.75f, 5, -1}, scaling.fills());
        assertArrayEquals(
                new float[] {1, (float) (1 / Math.sqrt(12.5)), 0, (float) (1 / Math.sqrt(7))}, scaling.inverses());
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
        assertArrayEquals(
                new int[] {5, 70, 99_000_000}, ModelState.of(model).inputs().kept());
        assertEquals("[1, -1, 1]", Arrays.toString(model.predict(data)));
        assertEquals("-1", model.predict(new int[] {2_000_000_000, 6, 70}, new float[] {50, 50, 3}));
    }
}
