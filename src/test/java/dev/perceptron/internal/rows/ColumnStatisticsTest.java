package dev.perceptron.internal.rows;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.simd.Backend;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnStatisticsTest {
    private static final int ROWS = 9000;
    private static final int WIDTH = 130;

    private static List<Double> figures(ColumnStatistics statistics) {
        List<Double> figures = new ArrayList<>();
        for (int column = 0; column < WIDTH; column++) {
            figures.addAll(List.of(statistics.nonZero(column), statistics.mean(column), statistics.variance(column)));
        }
        return figures;
    }

    /** The rows make several chunks, and the windows end within them. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyLayoutBackendAndCutGivesTheSameBits(boolean bytes) {
        float[][] x = Fixtures.points(
                        1, ROWS, WIDTH, 2, 0, r -> r.nextInt(2) * (bytes ? r.nextInt(256) : 1e4 + r.nextGaussian()))
                .x();
        for (int row = 0; row < ROWS; row++) {
            x[row][0] = 255;
            x[row][1] = 0;
            x[row][2] = row < 7000 ? 0 : x[row][2];
        }
        ColumnStatistics plain = new ColumnStatistics.Builder(WIDTH, Execution.on(1))
                .add(Fixtures.rows(Dataset.of(x), Layout.SPARSE))
                .build();
        for (int column = 0; column < WIDTH; column++) {
            int own = column;
            double mean = Stream.of(x).mapToDouble(row -> row[own]).average().orElseThrow();
            double variance = Stream.of(x)
                    .mapToDouble(row -> (row[own] - mean) * (row[own] - mean))
                    .average()
                    .orElseThrow();
            assertEquals(mean, plain.mean(column), 1e-9 * mean);
            assertEquals(variance, plain.variance(column), 1e-9 * variance);
        }
        for (Backend backend : List.of(Backend.SCALAR, Backend.VECTOR)) {
            for (int window : new int[] {ROWS, 2048, 1777}) {
                try (Execution execution = new Execution(new Workers(3), new Routines(backend), Layout.AUTO)) {
                    ColumnStatistics.Builder builder = new ColumnStatistics.Builder(WIDTH, execution);
                    for (int from = 0; from < ROWS; from += window) {
                        Layout layout = List.of(bytes ? Layout.BYTES : Layout.FLOATS, Layout.SPARSE, Layout.FLOATS)
                                .get(from / window % 3);
                        builder.add(Fixtures.rows(
                                Dataset.of(Arrays.copyOfRange(x, from, Math.min(ROWS, from + window))), layout));
                    }
                    assertEquals(figures(plain), figures(builder.build()), backend + " " + window);
                }
            }
        }
    }
}
