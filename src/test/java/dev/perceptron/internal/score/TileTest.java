package dev.perceptron.internal.score;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.Layout;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Backends;
import dev.perceptron.simd.Backend;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TileTest {
    @ParameterizedTest
    @CsvSource({"SCALAR, 1", "SCALAR, 128", "VECTOR, 1", "VECTOR, 70", "VECTOR, 128"})
    void dotsInBandsHaveTheBitsOfThePlainLoop(Backend backend, int lanes) {
        float[][] x = Fixtures.points(1, 160, 400, 2, 0, r -> r.nextInt(2) * r.nextGaussian())
                .x();
        x[130] = new float[400];
        SparseRows rows = SparseRows.copyOf(Fixtures.rows(Dataset.of(x), Layout.FLOATS));
        List<SparseVector> vectors = IntStream.range(0, x.length)
                .mapToObj(row -> SparseVector.of(rows, row))
                .toList();
        Tile tile = new Tile(400);
        IntStream.range(0, lanes).forEach(lane -> tile.add(rows, lane, 0));
        for (int size : new int[] {Tile.BATCH, 3, 1}) {
            tile.dots(Backends.routines(backend, 0), vectors, 128, size);
            for (int i = 0; i < size; i++) {
                for (int lane = 0; lane < lanes; lane++) {
                    float sum = 0;
                    for (int column = 0; column < 400; column++) {
                        sum += x[128 + i][column] * x[lane][column];
                    }
                    assertEquals(sum, tile.results()[Tile.result(i) + lane]);
                }
            }
        }
    }
}
