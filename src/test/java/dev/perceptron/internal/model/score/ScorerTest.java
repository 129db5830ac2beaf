package dev.perceptron.internal.model.score;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowOrder;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import dev.perceptron.simd.Backend;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that mirror themselves meet weights that almost cancel, at sizes from underflow to overflow. */
class ScorerTest {
    private static final int ROWS = 70;

    private static Execution on(Backend backend) {
        return new Execution(new Workers(1), new Routines(backend), Layout.AUTO);
    }

    @ParameterizedTest
    @CsvSource({
        "FLOATS, 1",
        "FLOATS, 7",
        "FLOATS, 18",
        "FLOATS, 90",
        "BYTES, 90",
        "BYTES, 1",
        "BYTES, 7",
        "SPARSE, 1",
        "SPARSE, 7"
    })
    void estimatesDecideAsTheDefinedScoreDoes(Layout layout, int planes) {
        Random random = new Random(planes);
        for (int trial = 0; trial < 150; trial++) {
            int width = 2 + random.nextInt(160);
            float[] x = mirroredRows(width, layout == Layout.BYTES, random);
            Weights weights = cancelling(planes, width, random);
            Rows rows = Rows.of(new FloatRows(x, width), Execution.on(1).in(layout));
            for (Backend backend : new Backend[] {Backend.SCALAR, Backend.VECTOR}) {

                Visits visits = new Visits(RowOrder.identity(ROWS), new int[ROWS], ROWS);
                for (Scorer scorer : List.of(
                        new Scorer(
                                Estimators.fixed(
                                        rows, layout != Layout.SPARSE, false, new FixedWeights(weights), on(backend)),
                                new Routines(backend)),
                        new Scorer(
                                Estimators.fixed(
                                        rows, layout != Layout.SPARSE, true, new FixedWeights(weights), on(backend)),
                                new Routines(backend)),
                        new Scorer(
                                Estimators.learning(rows, ROWS, planes > 1, weights, UpdateScale.UNIT, on(backend)),
                                new Routines(backend)))) {
                    for (int row = 0; row < ROWS; row++) {
                        scorer.moveTo(visits, row);
                        assertEquals(definedClass(x, row, weights), scorer.predict(1), backend + ", trial " + trial);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"FLOATS, 1", "FLOATS, 7", "FLOATS, 70", "BYTES, 1", "BYTES, 7", "BYTES, 70", "SPARSE, 1"})
    void estimatesStayWithinTheirBoundAsTheWeightsMove(Layout layout, int planes) {
        Random random = new Random(planes);
        int inexact = 0;
        for (int trial = 0; trial < 150; trial++) {
            int width = 48 + random.nextInt(300);
            Points points = Fixtures.points(
                    trial,
                    ROWS,
                    width,
                    2,
                    0,
                    r -> layout == Layout.BYTES ? r.nextInt(256) : r.nextGaussian() * Math.exp(3 * r.nextGaussian()));
            Execution execution = on(trial % 2 == 0 ? Backend.VECTOR : Backend.SCALAR);
            Weights weights = new Weights(planes, width);
            float[] inverses = new float[width];
            Arrays.fill(inverses, random.nextFloat());
            UpdateScale scale = new UpdateScale(trial % 3 == 0 ? null : inverses, 1);
            Planes learning = Estimators.learning(
                    Fixtures.rows(points.dataset(), layout), ROWS, planes > 1, weights, scale, execution);
            Scorer scorer = new Scorer(learning, execution.routines());
            Visits visits = new Visits(
                    IntStream.range(0, 100).map(visit -> visit % ROWS).toArray(), new int[ROWS], 100);
            double margin = 1000 * random.nextDouble();
            for (int visit = 0; visit < 100; visit++) {
                int row = visit % ROWS;
                int plane = random.nextInt(planes);
                learning.store();
                double defined = 0;
                for (int column = 0; column < width; column++) {
                    defined += (double) points.x()[row][column] * weights.values[column * planes + plane];
                }
                defined += weights.bias[plane];
                if (visit % 3 == 0) {
                    learning.estimate(visits, visit);
                    if (visit % 2 == 0) {
                        learning.tighten();
                    }
                    // Only a row at the array's end may get no estimate.
                    double error = Math.abs(defined - learning.scores[learning.scoreOffset + plane]);
                    double ownRounding = Math.ulp((float) defined) / 2.0;
                    assertTrue(error <= learning.errorBound + ownRounding || (Double.isNaN(error) && row == ROWS - 1));
                    inexact += error > 0 ? 1 : 0;
                } else {
                    scorer.moveTo(visits, visit);
                    for (double threshold : new double[] {margin, defined, Math.nextDown(defined)}) {
                        assertEquals(defined <= threshold, scorer.score(plane, threshold) <= threshold);
                    }
                }
                float amount = (float) random.nextGaussian();
                if (planes == 1) {
                    learning.add(plane, amount);
                } else {
                    learning.move(plane, (plane + 1) % planes, amount);
                }
            }
        }
        assertTrue(inexact > 1000, inexact + " estimates were inexact");
    }

    /**
     * The first block of many rows sets a ceiling for the sums. Later rows may pass it, also only on the way to a small
     * score.
     */
    @ParameterizedTest
    @CsvSource({"FLOATS, 1", "FLOATS, 3", "FLOATS, 20", "FLOATS, 70", "BYTES, 20"})
    void manyRowsAreEstimatedWithinTheirBound(Layout layout, int planes) {
        Random random = new Random(planes);
        int count = 2100;
        for (int trial = 0; trial < 24; trial++) {
            int width = 2 + random.nextInt(60);
            double size = Math.pow(10, random.nextInt(-6, 7));
            float[] x = new float[count * width];
            for (int row = 0; row < count; row++) {
                double growth = trial % 3 == 0 ? 1 : trial % 3 == 1 ? 1 + row / 100.0 : row == 999 ? 1e9 : 1;
                for (int column = 0; column < width / 2; column++) {
                    x[row * width + column] = layout == Layout.BYTES
                            ? (int) Math.min(255, random.nextInt(12) * growth)
                            : (float) (size * growth * Math.abs(random.nextGaussian()));
                    x[row * width + width - 1 - column] = x[row * width + column];
                }
            }
            Weights weights = new Weights(planes, width);
            for (int i = 0; i < weights.size(); i++) {
                weights.values[i] =
                        (float) ((i / planes < width / 2 ? 9 : -9) / Math.sqrt(size) * (1 + 1e-7 * random.nextInt(4)));
            }
            Execution execution = on(trial % 2 == 0 ? Backend.VECTOR : Backend.SCALAR);
            Planes fixed = Estimators.fixed(
                    Rows.of(new FloatRows(x, width), execution.in(layout)),
                    true,
                    false,
                    new FixedWeights(weights),
                    execution);
            Scorer scorer = new Scorer(fixed, execution.routines());
            Visits visits = new Visits(RowOrder.identity(count), new int[0], count);
            for (int row = 0; row < count; row++) {
                scorer.moveTo(visits, row);
                for (int plane = 0; plane < planes; plane++) {
                    assertEquals(
                            fixed.definedScore(plane),
                            fixed.scoreScale * fixed.scores[fixed.scoreOffset + plane],
                            fixed.errorBound);
                }
                assertEquals(definedClass(x, row, weights), scorer.predict(1), "trial " + trial);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 64, 77, 129})
    void oneRowDecidesAsTheDefinedScoreDoes(int planes) {
        Random random = new Random(planes);
        for (int trial = 0; trial < 40; trial++) {
            int width = 2 + random.nextInt(160);
            float[] x = mirroredRows(width, false, random);
            Weights weights = cancelling(planes, width, random);
            Routines routines = new Routines(trial % 2 == 0 ? Backend.VECTOR : Backend.SCALAR);
            Row buffer = new Row();
            Scorer scorer = new Scorer(new OneRowPlanes(buffer, weights, routines), routines);
            for (int row = 0; row < 10; row++) {
                buffer.setFloats(Arrays.copyOfRange(x, row * width, (row + 1) * width), width, routines);
                scorer.moveTo(new Visits(1), 0);
                assertEquals(definedClass(x, row, weights), scorer.predict(1), "trial " + trial);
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

    /** The estimates are as wrong as their bound allows, or missing, on scores with many ties. */
    @Test
    void decisionsDoNotDependOnTheEstimates() {
        Random random = new Random(1);
        for (int trial = 0; trial < 50_000; trial++) {
            double[] defined = random.ints(2 + random.nextInt(trial % 9 == 0 ? 40 : 6), -4, 5)
                    .asDoubleStream()
                    .toArray();
            double bound = List.of(0.0, 0.25, 1.0, Double.POSITIVE_INFINITY).get(random.nextInt(4));
            Scorer scorer = new Scorer(
                    new Planes(defined.length, 1) {
                        @Override
                        public int estimate(Visits visits, int from) {
                            for (int plane = 0; plane < planes; plane++) {
                                scores[plane] = (float) (defined[plane] + bound * random.nextInt(-1, 2));
                            }
                            errorBound = bound;
                            return from;
                        }

                        @Override
                        public double definedScore(int plane) {
                            return defined[plane];
                        }
                    },
                    new Routines(Backend.VECTOR));
            scorer.moveTo(new Visits(1), 0);
            int own = random.nextInt(defined.length);
            int margin = random.nextInt(3);
            int rival = firstHighest(defined, own);
            assertEquals(
                    defined[own] - defined[rival] <= margin ? rival : -1, scorer.rival(own, margin), "trial " + trial);
            assertEquals(firstHighest(defined, -1), scorer.predict(0.3), "trial " + trial);
        }
    }

    private static int firstHighest(double[] scores, int except) {
        return IntStream.range(0, scores.length)
                .filter(plane -> plane != except)
                .reduce((a, b) -> scores[b] > scores[a] ? b : a)
                .orElseThrow();
    }
}
