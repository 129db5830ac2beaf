package dev.perceptron.simd;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.internal.vector.MatrixProduct;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SimdTest {
    private final Random random = new Random(1);

    private float[] floats(int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) (random.nextGaussian() * Math.exp(random.nextGaussian()));
        }
        return values;
    }

    @Test
    void theVectorPathLoaded() {
        assertTrue(Simd.of(Backend.AUTO).toString().startsWith("vector"), () -> Backend.vectorObstacle()
                .orElse(""));
    }

    @ParameterizedTest
    @EnumSource(names = {"SCALAR", "VECTOR"})
    void dotIsWithinItsStatedBoundAtEveryLengthAndOffset(Backend backend) {
        Simd simd = Simd.of(backend);

        for (int length = 0; length <= 200; length++) {
            for (int offset = 0; offset < 18; offset += 1 + offset) {
                float[] x = floats(offset + length);
                float[] y = floats(3 + length);
                double sum = 0;
                double size = 0;
                for (int i = 0; i < length; i++) {
                    sum += (double) x[offset + i] * y[3 + i];
                    size += Math.abs((double) x[offset + i] * y[3 + i]);
                }
                double bound = size * 0x1p-24 * Routines.roundings(length);
                assertEquals(sum, simd.dot(x, offset, y, 3, length), bound);
                assertEquals(sum, new Routines(backend).dense(Routine.DOT, 0).dot(x, offset, y, 3, length), bound);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SCALAR", "VECTOR"})
    void axpyHasTheBitsOfThePlainLoopAndStaysInItsRange(Backend backend) {
        for (int length = 0; length <= 100; length++) {
            for (int offset = 0; offset < 18; offset += 1 + offset) {
                float[] x = floats(length + 1);
                float[] y = floats(offset + length + 20);
                float[] expected = y.clone();
                for (int i = 0; i < length; i++) {
                    expected[offset + i] += -0.37f * x[1 + i];
                }
                Simd.of(backend).axpy(-0.37f, x, 1, y, offset, length);
                assertArrayEquals(expected, y);
            }
        }
    }

    @Test
    void badRangesAreRefusedBeforeAnythingIsWritten() {
        Simd simd = Simd.of(Backend.AUTO);
        float[] x = floats(40);
        float[] y = new float[39];
        assertThrows(IndexOutOfBoundsException.class, () -> simd.axpy(1, x, 0, y, 0, 40));
        assertArrayEquals(new float[39], y);
        assertThrows(IndexOutOfBoundsException.class, () -> simd.dot(x, -1, y, 0, 5));
        assertThrows(IndexOutOfBoundsException.class, () -> simd.dot(x, 0, y, 0, -1));
        assertThrows(IllegalArgumentException.class, () -> simd.axpy(1, x, 0, x, 3, 20));
    }

    @ParameterizedTest
    @EnumSource(names = {"SCALAR", "VECTOR"})
    void productsAgreeWithThePlainLoop(Backend backend) {
        Simd simd = Simd.of(backend);
        for (int trial = 0; trial < 60; trial++) {
            int rows = random.nextInt(40),
                    columns = 1 + random.nextInt(70),
                    count = trial % 3 == 0 ? 1 : random.nextInt(130);
            float[] matrix = floats(rows * columns), vectors = floats(count * columns), out = new float[rows * count];
            if (count == 1) {
                simd.multiply(matrix, vectors, out);
            } else {
                simd.multiply(matrix, columns, vectors, out);
            }
            // Simd may still be scalar, so the same product is also made with the backend forced.
            float[] forced = new float[out.length];
            MatrixProduct.multiply(new Routines(backend), matrix, columns, vectors, forced);
            assertArrayEquals(out, forced, 1e-3f);
            for (int i = 0; i < out.length; i++) {
                double sum = 0;
                for (int j = 0; j < columns; j++) {
                    sum += (double) matrix[i % rows * columns + j] * vectors[i / rows * columns + j];
                }
                assertEquals(sum, out[i], 1e-3);
            }
        }
        float[] y = {10, 10};
        simd.axpy(2, new float[] {1, 2}, y);
        assertEquals(40, simd.dot(new float[] {1, 2}, y));
        assertThrows(IllegalArgumentException.class, () -> simd.dot(y, new float[3]));
        assertThrows(IllegalArgumentException.class, () -> simd.multiply(new float[4], y, y));
    }
}
