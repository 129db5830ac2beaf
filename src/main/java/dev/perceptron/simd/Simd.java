package dev.perceptron.simd;

import dev.perceptron.internal.vector.Backends;
import dev.perceptron.internal.vector.Routines;
import java.util.Objects;

/** Dot and axpy on any range of a {@code float[]}. The calls allocate nothing, and are safe from any thread. */
public final class Simd {
    private final Routines routines;

    private Simd(Routines routines) {
        this.routines = routines;
    }

    /**
     * Returns the routines of a backend; {@link Backend#AUTO} gives the vector ones wherever they are fast.
     *
     * @throws UnsupportedOperationException for {@link Backend#VECTOR} on a JVM without fast vectors
     */
    public static Simd of(Backend backend) {
        return new Simd(Backends.routines(backend, Double.POSITIVE_INFINITY));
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
        return routines.dot(x, xOffset, y, yOffset, length);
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
        routines.axpy(a, x, xOffset, y, yOffset, length);
    }

    /** Returns {@code scalar}, or the vector width as in {@code vector 512-bit}. */
    @Override
    public String toString() {
        return routines.name();
    }
}
