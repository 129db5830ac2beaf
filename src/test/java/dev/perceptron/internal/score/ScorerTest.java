package dev.perceptron.internal.score;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.Layouts;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.train.RowOrder;
import dev.perceptron.internal.vector.Backends;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import dev.perceptron.simd.Backend;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that mirror themselves meet weights that almost cancel, at sizes from underflow to overflow. */
class ScorerTest {
    private static final int ROWS = 20;

    @ParameterizedTest
    @CsvSource({"FLOATS, 1", "FLOATS, 7", "FLOATS, 18", "BYTES, 1", "BYTES, 7", "SPARSE, 1", "SPARSE, 7"})
    void estimatesDecideAsTheDefinedScoreDoes(Layout layout, int planes) {
        Random random = new Random(planes);
        for (int trial = 0; trial < 400; trial++) {
            int width = 2 + random.nextInt(160);
            float[] x = mirroredRows(width, layout == Layout.BYTES, random);
            Weights weights = cancelling(planes, width, random);
            Rows rows = Layouts.arrange(new FloatRows(x, ROWS, width, false), layout, 1);
            for (Backend backend : new Backend[] {Backend.SCALAR, Backend.VECTOR}) {
                Routines routines = Backends.fastest(backend);
                Visits visits = new Visits(RowOrder.identity(ROWS), new int[ROWS], ROWS);
                for (Scorer scorer : List.of(
                        Scorers.predicting(rows, layout != Layout.SPARSE, weights, routines, 1000)
                                .get(),
                        Scorers.learning(rows, Trainable.fixed(weights), routines, 1000))) {
                    for (int row = 0; row < ROWS; row++) {
                        scorer.moveTo(visits, row);
                        assertEquals(definedClass(x, row, weights), scorer.predict(1), backend + ", trial " + trial);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"FLOATS, 1", "FLOATS, 7", "FLOATS, 70", "BYTES, 1", "BYTES, 7", "SPARSE, 1"})
    void estimatesStayWithinTheirBoundAsTheWeightsMove(Layout layout, int planes) {
        Random random = new Random(planes);
        int inexact = 0;
        for (int trial = 0; trial < 60; trial++) {
            int width = 48 + random.nextInt(300);
            Points points = Fixtures.points(
                    trial,
                    ROWS,
                    width,
                    2,
                    0,
                    r -> layout == Layout.BYTES ? r.nextInt(256) : r.nextGaussian() * Math.exp(3 * r.nextGaussian()));
            Routines routines = Backends.fastest(trial % 2 == 0 ? Backend.VECTOR : Backend.SCALAR);
            Weights weights = new Weights(planes, width);
            float[] inverses = new float[width];
            Arrays.fill(inverses, random.nextFloat());
            UpdateScale scale = new UpdateScale(trial % 3 == 0 ? null : inverses, 1);
            LinearScorer scorer = Scorers.learning(
                    Fixtures.rows(points.dataset(), layout),
                    new Trainable(weights, UpdateSums.NONE, scale),
                    routines,
                    1000);
            Visits visits = new Visits(
                    IntStream.range(0, 100).map(visit -> visit % ROWS).toArray(), new int[ROWS], 100);
            double margin = 1000 * random.nextDouble();
            for (int visit = 0; visit < 100; visit++) {
                int row = visit % ROWS;
                int plane = random.nextInt(planes);
                scorer.flush();
                double defined = 0;
                for (int column = 0; column < width; column++) {
                    defined += (double) points.x()[row][column] * weights.values[column * planes + plane];
                }
                defined += weights.bias[plane];
                scorer.moveTo(visits, visit);
                scorer.score(plane, Double.MAX_VALUE);
                // Only a row at the array's end may get no estimate.
                double error = Math.abs(defined - scorer.scores[plane]);
                assertTrue(error <= scorer.errorBound || (Double.isNaN(error) && row == ROWS - 1));
                inexact += error > 0 ? 1 : 0;
                for (double threshold : new double[] {margin, defined, Math.nextDown(defined)}) {
                    assertEquals(defined <= threshold, scorer.score(plane, threshold) <= threshold);
                }
                scorer.add(plane, (float) random.nextGaussian(), visit);
            }
        }
        assertTrue(inexact > 1000, inexact + " estimates were inexact");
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
        Weights weights = new Weights(planes, width);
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
