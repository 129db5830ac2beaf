package dev.perceptron.internal.vector;

/** The running figures of dense columns, one array for each, so that a vector holds neighbouring columns. */
public final class ColumnSums {
    /** The bits of infinity. Those of a NaN are greater. */
    static final int INFINITY = 0x7F800000;

    /** The bits of the first value that is neither 0 nor NaN. */
    public final int[] origins;

    public final int[] nonZero;
    public final int[] gaps;

    /** The bits of the largest absolute value. */
    public final int[] maxAbs;

    /** The sum of {@code value - origin} over the non-zero values, and the sum of its square. */
    public final double[] sums;

    public final double[] squares;

    final float[] masked;

    public ColumnSums(int length) {
        origins = new int[length];
        nonZero = new int[length];
        gaps = new int[length];
        maxAbs = new int[length];
        sums = new double[length];
        squares = new double[length];
        masked = new float[2 * length];
    }
}
