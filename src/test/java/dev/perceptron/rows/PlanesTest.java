package dev.perceptron.rows;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perceptron.simd.Backend;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that mirror themselves meet weights that almost cancel, at sizes from underflow to overflow. */
class PlanesTest {
    private static final int ROWS = 20;

    @ParameterizedTest
    @CsvSource({"FLOATS, 1", "FLOATS, 7", "BYTES, 1", "BYTES, 7", "SPARSE, 1", "SPARSE, 7"})
    void estimatesDecideAsTheDefinedScoreDoes(Layout layout, int planes) {
        Random random = new Random(planes);
        for (int trial = 0; trial < 400; trial++) {
            int width = 16 + random.nextInt(150);
            float[] x = mirroredRows(width, layout == Layout.BYTES, random);
            Weights weights = cancelling(planes, width, random);
            Rows rows = layout.arrange(new FloatRows(x, ROWS, width));
            for (Backend backend : new Backend[] {Backend.SCALAR, Backend.VECTOR}) {
                Planes bound = LinearPlanes.bind(rows, weights, Step.UNIT, backend.routines(0), ROWS);
                for (int row = 0; row < ROWS; row++) {
                    assertEquals(definedClass(x, row, weights), bound.predict(row), backend + ", trial " + trial);
                }
            }
        }
    }

    private static double anySize(Random random) {
        return Math.pow(10, random.nextInt(-30, 26));
    }

    private static float[] mirroredRows(int width, boolean bytes, Random random) {
        double size = anySize(random);
        float[] x = new float[ROWS * width];
        for (int start = 0; start < x.length; start += width) {
            for (int column = 0; column < width / 2; column++) {
                x[start + column] = bytes ? (float) random.nextInt(256) : (float) (size * random.nextGaussian());
                x[start + width - 1 - column] = x[start + column];
            }
        }
        return x;
    }

    private static Weights cancelling(int planes, int width, Random random) {
        double size = anySize(random);
        Weights weights = new Weights(planes, width, false);
        for (int i = 0; i < weights.size(); i++) {
            weights.values[i] = (float) ((i / planes < width / 2 ? size : -size) * (1 + 1e-7 * random.nextInt(4)));
        }
        return weights;
    }

    private static int definedClass(float[] x, int row, Weights weights) {
        double[] scores = new double[weights.planes];
        int best = 0;
        for (int plane = 0; plane < scores.length; plane++) {
            for (int column = 0; column < weights.width; column++) {
                scores[plane] +=
                        (double) x[row * weights.width + column] * weights.values[column * scores.length + plane];
            }
            best = scores[plane] > scores[best] ? plane : best;
        }
        return scores.length > 1 ? best : scores[0] >= 0 ? 1 : 0;
    }
}
