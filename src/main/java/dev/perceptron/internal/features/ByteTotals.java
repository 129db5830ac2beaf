package dev.perceptron.internal.features;

import java.util.Arrays;

/** For each column of some rows of bytes: the count, sum and sum of squares of its non-zero values, in one addition. */
final class ByteTotals {
    /** The rows that fit before one total could run into the next. */
    static final int MOST_ROWS = 1 << 12;

    private static final int SUM_SHIFT = 13;
    private static final int SQUARES_SHIFT = 34;
    private static final long[] TERMS = new long[256];

    static {
        for (long value = 1; value < TERMS.length; value++) {
            TERMS[(int) value] = 1 + (value << SUM_SHIFT) + ((value * value) << SQUARES_SHIFT);
        }
    }

    private final long[] totals;
    private int rows;

    ByteTotals(int width) {
        totals = new long[width];
    }

    void add(byte[] row) {
        for (int column = 0; column < totals.length; column++) {
            totals[column] += TERMS[row[column] & 0xFF];
        }
        rows++;
    }

    int rows() {
        return rows;
    }

    long count(int column) {
        return totals[column] & ((1L << SUM_SHIFT) - 1);
    }

    long sum(int column) {
        return (totals[column] & ((1L << SQUARES_SHIFT) - 1)) >>> SUM_SHIFT;
    }

    long squares(int column) {
        return totals[column] >>> SQUARES_SHIFT;
    }

    void clear() {
        Arrays.fill(totals, 0);
        rows = 0;
    }
}
