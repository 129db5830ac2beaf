package dev.perceptron.internal.rows;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.Layout;
import dev.perceptron.learn.Given;
import dev.perceptron.learn.Trainer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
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
        assertSame(values, ((FloatRows) Fixtures.rows(Dataset.of(values, 2), Layout.AUTO)).values);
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
    void entriesAreSorted() {
        SparseRows rows = (SparseRows)
                Fixtures.rows(Dataset.sparse(9, new int[][] {{5, 0, 4}}, new float[][] {{1, 2, -3}}), Layout.SPARSE);
        assertArrayEquals(new int[] {0, 4, 5}, Arrays.copyOf(rows.columns(), 3));
        assertArrayEquals(new float[] {2, -3, 1}, Arrays.copyOf(rows.values(), 3));
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOATS", "BYTES", "SPARSE"})
    void aSubsetKeepsItsRowsAndItsLayout(Layout layout) {
        float[][] x = Fixtures.whole(1, 500, 70, 2, 256).x();
        int[] members = {3, 4, 250, 499};
        Rows subset = Fixtures.rows(Dataset.of(x), layout).subset(members, Execution.on(1));
        assertEquals(layout, subset.layout());
        Row buffer = new Row();
        for (int i = 0; i < members.length; i++) {
            subset.read(i, buffer);
            assertArrayEquals(x[members[i]], buffer.toFloats(70));
        }
    }

    /** A large array is checked by whichever pass reads it first. */
    @ParameterizedTest
    @ValueSource(strings = {"", "scale=none", "layout=sparse", "layout=floats", "kernel=rbf", "validation=0.1"})
    void aLargeArrayThatIsNotFiniteIsRefusedWhereItIsUsed(String options) {
        for (int bound : new int[] {2, 256, 1000}) {
            float[] values = new float[3000 * 100];
            Random random = new Random(1);
            for (int i = 0; i < values.length; i++) {
                values[i] = random.nextInt(bound == 2 ? 50 : 1) == 0 ? random.nextInt(bound) : 0;
            }
            values[2500 * 100 + 7] = bound == 256 ? Float.NaN : Float.POSITIVE_INFINITY;
            Dataset data =
                    Dataset.of(values, 100).withLabels(random.ints(3000, 0, 2).toArray());
            assertTrue(
                    assertThrows(IllegalArgumentException.class, () -> new Trainer(Given.options(options)).train(data))
                            .getMessage()
                            .startsWith("row 2500, column 7 is "));
        }
    }
}
