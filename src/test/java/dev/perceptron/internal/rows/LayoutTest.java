package dev.perceptron.internal.rows;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.Layout;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 15, 63, 64, 65, 200})
    void everyLayoutGivesBackItsRows(int width) {
        float[][] x = Fixtures.whole(width, 1500, width, 2, 256).x();
        x[7] = new float[width];
        for (Layout layout : Layout.values()) {
            Rows rows = Fixtures.rows(Dataset.of(x), layout);
            Row buffer = new Row();
            for (int row = 0; row < x.length; row++) {
                rows.read(row, buffer);
                assertArrayEquals(x[row], buffer.toFloats(width), layout + " row " + row);
            }
        }
    }

    @Test
    void autoPacksWholeNumbersAndThinsOutZeros() {
        float[][] x = Fixtures.whole(1, 3000, 100, 2, 256).x();
        assertEquals(Layout.BYTES, Fixtures.rows(Dataset.of(x), Layout.AUTO).layout());
        for (float spoiler : new float[] {256, -1, 0.5f, 254.99998f, 1e-30f, 0x1p23f}) {
            x[2999][99] = spoiler;
            assertEquals(
                    Layout.FLOATS, Fixtures.rows(Dataset.of(x), Layout.AUTO).layout());
            assertThrows(IllegalArgumentException.class, () -> Fixtures.rows(Dataset.of(x), Layout.BYTES));
        }
        Dataset thin = Fixtures.points(1, 200, 500, 2, 0, random -> random.nextInt(200) == 0 ? 1 : 0)
                .dataset();
        assertEquals(Layout.SPARSE, Fixtures.rows(thin, Layout.AUTO).layout());
    }

    @Test
    void aFlatArrayIsUsedWithoutACopy() {
        float[] values = {0.5f, 1, 2, 3};
        assertSame(values, ((FloatRows) Fixtures.rows(Dataset.of(values, 2), Layout.AUTO)).values());
    }

    @Test
    void arraysThatMakeNoSenseAreRefused() {
        assertThrows(IllegalArgumentException.class, () -> Dataset.of(new float[5], 2));
        assertThrows(IllegalArgumentException.class, () -> Dataset.of(new float[][] {{1}, {1, 2}}));
        assertEquals(
                "row 1, column 0 is NaN",
                assertThrows(IllegalArgumentException.class, () -> Dataset.of(new float[] {1, Float.NaN}, 1))
                        .getMessage());
        assertThrows(
                IllegalArgumentException.class, () -> Dataset.sparse(3, new int[][] {{1, 1}}, new float[][] {{1, 2}}));
        assertThrows(IllegalArgumentException.class, () -> Dataset.sparse(3, new int[][] {{3}}, new float[][] {{1}}));
        assertThrows(IllegalArgumentException.class, () -> Dataset.of(new float[4], 2)
                .withLabels(1));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aFlawIsFoundAnywhereInAnOtherwiseTidyRow(int place) {
        for (float flaw : new float[] {Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY}) {
            float[] values = {1, 2, 3};
            values[place] = flaw;
            assertThrows(IllegalArgumentException.class, () -> new Row().setEntries(new int[] {0, 4, 5}, values));
        }
        int[] indices = {0, 4, 5};
        indices[place] = -1;
        assertThrows(IllegalArgumentException.class, () -> new Row().setEntries(indices, new float[] {1, 2, 3}));

        float[] values = {1, 2, 3};
        values[place] = -0f;
        Row row = new Row();
        row.setEntries(new int[] {0, 4, 5}, values);
        assertEquals(2, row.size());
    }

    @Test
    void entriesAreSortedAndTheirPeakIsFound() {
        SparseRows rows = (SparseRows)
                Fixtures.rows(Dataset.sparse(9, new int[][] {{5, 0, 4}}, new float[][] {{1, 2, -3}}), Layout.SPARSE);
        assertArrayEquals(new int[] {0, 4, 5}, Arrays.copyOf(rows.columns(), 3));
        assertEquals(3, rows.peak());
        assertTrue(new SparseRows(3, new int[] {0, 3}, new int[] {0, 1, 2}, new float[] {1, Float.NaN, 2}).hasGaps());
    }
}
