package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Dataset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelTest {
    @ParameterizedTest
    @ValueSource(strings = {"margin=0", "rule=classic", "multiclass=ovr margin=0", "margin=3 shuffle=false"})
    void theLinearKernelMakesThePrimalFormsMistakes(String settings) {
        for (int classes : new int[] {2, 4}) {
            Dataset data = Fixtures.whole(classes, classes == 2 ? 9000 : 1300, 20, classes, 16)
                    .dataset();
            Options options = Given.options(settings + " scale=4 epochs=2");
            Training primal = new Trainer(options).run(data);
            Training dual = new Trainer(options.withKernel(KernelType.LINEAR)).run(data);
            assertEquals(primal.mistakes(), dual.mistakes());
            assertArrayEquals(
                    ((LinearModel) primal.model()).weights(0),
                    dual.model().linearForm().orElseThrow().weights(0),
                    1e-3);
            assertEquals(dual.model().evaluate(data).correct(), dual.correct());
        }
    }

    @Test
    void gaussianAgreesWithThePlainLoop() {
        compare("kernel=rbf gamma=0.8", (a, b) -> Math.exp(-0.8 * (dot(a, a) + dot(b, b) - 2 * dot(a, b))));
    }

    @Test
    void polynomialAgreesWithThePlainLoop() {
        compare("kernel=poly gamma=0.5 degree=2 coef0=2", (a, b) -> Math.pow(0.5 * dot(a, b) + 2, 2));
    }

    private static double dot(float[] a, float[] b) {
        return IntStream.range(0, a.length)
                .mapToDouble(j -> a[j] / 2.0 * b[j] / 2.0)
                .sum();
    }

    private static void compare(String settings, ToDoubleBiFunction<float[], float[]> kernel) {
        int rows = 300;
        Points points = Fixtures.gaussian(4, rows, 5, 3, 0.2);
        double[][] alpha = new double[rows][3];
        double[][] mean = new double[rows][3];
        List<Long> mistakes = new ArrayList<>();
        for (int epoch = 0; epoch < 3; epoch++) {
            long wrong = 0;
            for (int i = 0; i < rows; i++) {
                double[] scores = scores(points, alpha, points.x()[i], kernel);
                int rival = Textbook.highest(scores, points.y()[i]);
                if (scores[points.y()[i]] <= scores[rival]) {
                    alpha[i][points.y()[i]] += 0.5;
                    alpha[i][rival] -= 0.5;
                    wrong++;
                }
                for (int k = 0; k < 3 * rows; k++) {
                    mean[k / 3][k % 3] += alpha[k / 3][k % 3] / (3 * rows);
                }
            }
            mistakes.add(wrong);
        }
        Training training =
                new Trainer(Given.options(settings + " epochs=3 shuffle=false scale=2 rate=0.5")).run(points.dataset());
        assertEquals(mistakes, training.mistakes());
        double[] actual = new double[3];
        for (float[] row : Fixtures.gaussian(5, 20, 5, 2, 0).x()) {
            training.model().scores(row, actual);
            assertArrayEquals(scores(points, mean, row, kernel), actual, 1e-3);
        }
        assertEquals(training.model().evaluate(points.dataset()).correct(), training.correct());
    }

    private static double[] scores(
            Points points, double[][] alpha, float[] row, ToDoubleBiFunction<float[], float[]> kernel) {
        double[] scores = new double[3];
        for (int i = 0; i < alpha.length; i++) {
            double value = Arrays.equals(alpha[i], new double[3]) ? 0 : kernel.applyAsDouble(points.x()[i], row);
            for (int c = 0; c < 3; c++) {
                scores[c] += alpha[i][c] * value;
            }
        }
        return scores;
    }

    @ParameterizedTest
    @ValueSource(strings = {"scale=none", "scale=2 gamma=0.1", "scale=auto"})
    void aGaussianLearnsADiscFarFromTheOrigin(String settings) {
        float[][] x = new float[400][];
        int[] inside = new int[x.length];
        for (int i = 0; i < x.length; i++) {
            int across = i % 20 - 10;
            int down = i / 20 - 10;
            x[i] = new float[] {20_000 + across, down - 30_000, 1e6f};
            inside[i] = Math.hypot(across, down) < 7 ? 1 : 0;
        }
        Dataset disc = Dataset.of(x).withLabels(inside);
        Model model = new Trainer(Given.options("kernel=rbf " + settings)).train(disc);
        assertEquals(1, model.evaluate(disc).accuracy(), 0.01);
    }

    @Test
    void aRowThatOverflowsTheKernelGetsNoClass() {
        Model model = new Trainer(Given.options("kernel=poly"))
                .train(Fixtures.gaussian(1, 50, 2, 2, 0.2).dataset());
        assertThrows(IllegalArgumentException.class, () -> model.predict(1e30f, 1e30f));
        assertThrows(IllegalArgumentException.class, () -> model.scores(Dataset.of(new float[] {1e30f, 1e30f}, 2)));
    }

    @Test
    void xorNeedsAKernel() {
        Dataset xor = Dataset.of(new float[] {0, 0, 0, 1, 1, 0, 1, 1}, 2).withLabels(0, 1, 1, 0);
        assertTrue(new Trainer().run(xor).correct() < 4);
        assertEquals(4, new Trainer(Given.options("kernel=rbf")).run(xor).correct());
        assertEquals(4, new Trainer(Given.options("kernel=poly")).run(xor).correct());
    }
}
