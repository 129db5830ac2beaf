package dev.perceptron.simd;

import dev.perceptron.internal.vector.MatrixProduct;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import java.util.Objects;

/**
 * Dot, axpy and matrix products on {@code float[]}. The calls are safe from any thread; dot and axpy allocate nothing.
 */
public final class Simd {
    private final Routines routines;

    private Simd(Routines routines) {
        this.routines = routines;
    }

    /**
     * Returns the routines of a backend. Vector loops are slow until the JVM has compiled them, so both
     * {@link Backend#AUTO} and {@link Backend#VECTOR} start with the scalar loops, and switch once there has been
     * enough work. The difference is that {@code VECTOR} throws if the switch is impossible.
     *
     * @throws UnsupportedOperationException for {@link Backend#VECTOR} on a JVM without fast vectors
     */
    public static Simd of(Backend backend) {
        Routines requested = new Routines(backend); // refuses a backend that is unavailable
        return new Simd(backend == Backend.VECTOR ? new Routines(Backend.AUTO) : requested);
    }

    /**
     * Returns the sum of {@code x[xOffset + i] * y[yOffset + i]}. The order of the additions is unspecified, so the
     * last bits may differ between backends.
     *
     * @throws IndexOutOfBoundsException if a range is not inside its array
     */
    public float dot(float[] x, int xOffset, float[] y, int yOffset, int length) {
        Objects.checkFromIndexSize(xOffset, length, x.length);
        Objects.checkFromIndexSize(yOffset, length, y.length);
        return routines.dense(Routine.DOT, length).dot(x, xOffset, y, yOffset, length);
    }

    /**
     * Returns the dot product of two whole arrays.
     *
     * @throws IllegalArgumentException if their lengths differ
     */
    public float dot(float[] x, float[] y) {
        requireLength(y, x.length);
        return dot(x, 0, y, 0, x.length);
    }

    /**
     * Adds {@code a} times {@code x} to {@code y}.
     *
     * @throws IllegalArgumentException if their lengths differ
     */
    public void axpy(float a, float[] x, float[] y) {
        requireLength(y, x.length);
        axpy(a, x, 0, y, 0, x.length);
    }

    /**
     * Writes the product of a row-major matrix and a vector to {@code out}, which has an element for each row.
     *
     * @throws IllegalArgumentException if the lengths do not fit together, or {@code out} is one of the other arrays
     */
    public void multiply(float[] matrix, float[] x, float[] out) {
        requireLength(matrix, (long) out.length * x.length);
        multiply(matrix, x.length, x, out);
    }

    /**
     * Writes the products of a row-major matrix with many vectors to {@code out}. The vectors lie one after the other
     * in {@code vectors}, and so do their products in {@code out}.
     *
     * @throws IllegalArgumentException if the lengths do not fit together, or {@code out} is one of the other arrays
     */
    @SuppressWarnings("ReferenceEquality")
    public void multiply(float[] matrix, int columns, float[] vectors, float[] out) {
        if (columns < 1
                || matrix.length % columns != 0
                || vectors.length % columns != 0
                || out == matrix
                || out == vectors) {
            throw new IllegalArgumentException("the matrix and the vectors need whole rows of " + columns
                    + " columns, and the products an array of their own");
        }
        requireLength(out, (long) (matrix.length / columns) * (vectors.length / columns));
        MatrixProduct.multiply(routines, matrix, columns, vectors, out);
    }

    private static void requireLength(float[] array, long length) {
        if (array.length != length) {
            throw new IllegalArgumentException("an array has " + array.length + " values, not " + length);
        }
    }

    /**
     * Adds {@code a * x[xOffset + i]} to {@code y[yOffset + i]}, with the same bits on every backend.
     *
     * @throws IndexOutOfBoundsException if a range is not inside its array
     * @throws IllegalArgumentException if the two ranges overlap without being the same
     */
    @SuppressWarnings("ReferenceEquality")
    public void axpy(float a, float[] x, int xOffset, float[] y, int yOffset, int length) {
        Objects.checkFromIndexSize(xOffset, length, x.length);
        Objects.checkFromIndexSize(yOffset, length, y.length);
        if (x == y && xOffset != yOffset && Math.abs(xOffset - yOffset) < length) {
            throw new IllegalArgumentException("the two ranges overlap");
        }
        routines.dense(Routine.AXPY, length).axpy(a, x, xOffset, y, yOffset, length);
    }

    /**
     * Returns {@code scalar}, or the width of the vectors that it runs on once they are compiled, as in
     * {@code vector 512-bit}.
     */
    @Override
    public String toString() {
        boolean hasVectors =
                routines.backend() != Backend.SCALAR && Backend.vectorObstacle().isEmpty();
        return new Routines(hasVectors ? Backend.VECTOR : Backend.SCALAR).name();
    }
}
