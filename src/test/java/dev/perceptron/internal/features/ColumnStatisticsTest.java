package dev.perceptron.internal.features;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.Layout;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnStatisticsTest {
    private static final int ROWS = 3 * ByteTotals.MOST_ROWS;
    private static final int WIDTH = 6;

    @ParameterizedTest
    @ValueSource(ints = {0, 5000, ROWS})
    void rowsOfBytesGiveTheBitsOfRowsOfFloats(int rowWithFractions) {
        float[][] x = Fixtures.whole(1, ROWS, WIDTH, 2, 256).x();
        for (int row = 0; row < ROWS; row++) {
            x[row][0] = 255;
            x[row][1] = 0;
            x[row][2] = row < 9000 ? 0 : x[row][2];
        }
        Rows bytes = Fixtures.rows(Dataset.of(x), Layout.BYTES);
        if (rowWithFractions < ROWS) {
            x[rowWithFractions] = new float[] {0.1f, 0.2f, 0.3f, 0.4f, 0.5f, 0.6f};
        }
        Rows floats = Fixtures.rows(Dataset.of(x), Layout.FLOATS);
        RowSource mixed =
                RowSource.of(ROWS, WIDTH, (row, into) -> (row == rowWithFractions ? floats : bytes).read(row, into));
        ColumnStatistics expected = ColumnStatistics.of(floats, WIDTH, 1);
        ColumnStatistics actual = ColumnStatistics.of(mixed, WIDTH, 1);
        for (int column = 0; column < WIDTH; column++) {
            assertEquals(expected.nonZero(column), actual.nonZero(column));
            assertEquals(expected.mean(column), actual.mean(column));
            assertEquals(expected.variance(column), actual.variance(column));
        }
    }
}
