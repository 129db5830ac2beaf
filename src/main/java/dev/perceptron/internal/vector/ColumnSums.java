package dev.perceptron.internal.vector;

/**
 * Running statistics of dense columns. Each statistic is an array indexed by column, so that one vector updates several
 * columns.
 */
public final class ColumnSums {
    /** The bits of positive infinity. Without the sign bit, those of any NaN are greater. */
    static final int INFINITY = 0x7F800000;

    /**
     * The bits of the column's <em>origin</em>: its first value that is neither 0 nor NaN. It is subtracted before
     * summing, to avoid cancellation in the variance.
     */
    public final int[] origins;

    /** The number of values that are neither 0 nor NaN. */
    public final int[] nonZero;
    /** The number of missing values (NaN). */
    public final int[] gaps;

    /** The bits of the largest absolute value. */
    public final int[] maxAbs;

    /** {@code Σ (value - origin)} over the non-zero values. */
    public final double[] sums;

    /** {@code Σ (value - origin)²} over the non-zero values. */
    public final double[] squares;

    /** Scratch space for {@link VectorDenseRoutines#summarise}. */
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
