package dev.perceptron.internal.model.score;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.Layout;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.simd.Backend;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelTileTest {
    @ParameterizedTest
    @CsvSource({"SCALAR, 1", "SCALAR, 128", "VECTOR, 1", "VECTOR, 70", "VECTOR, 128"})
    void dotsOfGroupsAndOfSingleVectorsHaveTheBitsOfThePlainLoop(Backend backend, int lanes) {
        float[][] x = Fixtures.points(1, 160, 400, 2, 0, r -> r.nextInt(2) * r.nextGaussian())
                .x();
        x[130] = new float[400];
        SparseRows rows = (SparseRows) Fixtures.rows(Dataset.of(x), Layout.SPARSE);
        VectorList vectors = new VectorList();
        IntStream.range(128, 160).forEach(row -> vectors.add(rows, row));
        assertNotNull(vectors.groupAt(0));
        KernelTile tile = new KernelTile(400);
        IntStream.range(0, lanes).forEach(lane -> tile.add(rows, lane, 0));
        for (int first = 0; first < vectors.size(); first++) {
            for (int i = tile.dots(new Routines(backend), vectors, first) - 1; i >= 0; i--) {
                for (int lane = 0; lane < lanes; lane++) {
                    float sum = 0;
                    for (int column = 0; column < 400; column++) {
                        sum += x[128 + first + i][column] * x[lane][column];
                    }
                    assertEquals(sum, tile.results()[tile.result(i) + lane]);
                }
            }
        }
    }
}
