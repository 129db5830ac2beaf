package dev.perceptron.internal.vector;

/** The loops over one row of floats. */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
public sealed class DenseRoutines extends NotInlined permits VectorDenseRoutines {
    static final DenseRoutines SCALAR = new DenseRoutines();

    DenseRoutines() {}

    /** Estimates {@code Σ x[i] y[i]}. */
    public float dot(float[] x, int xOffset, float[] y, int yOffset, int length) {
        // Four sums, because each addition has to wait for the one before it.
        float a = 0, b = 0, c = 0, d = 0;
        int i = 0;
        for (; i < length - 3; i += 4) {
            a += x[xOffset + i] * y[yOffset + i];
            b += x[xOffset + i + 1] * y[yOffset + i + 1];
            c += x[xOffset + i + 2] * y[yOffset + i + 2];
            d += x[xOffset + i + 3] * y[yOffset + i + 3];
        }
        for (; i < length; i++) {
            a += x[xOffset + i] * y[yOffset + i];
        }
        return (a + b) + (c + d);
    }

    /**
     * Returns the first visit from {@code from} on whose row of {@code x} is not clearly right, or the visits' end. The
     * weights are padded with zeros to whole vectors.
     */
    public int skipClear(float[] x, int width, float[] w, int wOffset, Visits visits, int from) {
        for (int i = from; i < visits.end; i++) {
            visits.estimate = dot(x, visits.order[i] * width, w, wOffset, width);
            if (!visits.isClear(visits.order[i], visits.estimate)) {
                return i;
            }
        }
        return visits.end;
    }

    /** {@code y[i] += a x[i]}. */
    public void axpy(float a, float[] x, int xOffset, float[] y, int yOffset, int length) {
        if (xOffset == yOffset) {
            // HotSpot vectorizes this loop only if both arrays have the same index.
            for (int i = xOffset; i < xOffset + length; i++) {
                y[i] += a * x[i];
            }
            return;
        }
        for (int i = 0; i < length; i++) {
            y[yOffset + i] += a * x[xOffset + i];
        }
    }

    /** {@code y[i] += a x[i]}, in double. */
    public void axpy(double a, float[] x, int xOffset, double[] y, int yOffset, int length) {
        for (int i = 0; i < length; i++) {
            y[yOffset + i] += a * x[xOffset + i];
        }
    }

    /** {@code y[i] += a (x[i] s[i] s[i])}; two products, since the square alone may not fit a float. */
    public void addScaled(float a, float[] x, int xOffset, float[] s, int sOffset, float[] y, int yOffset, int length) {
        for (int i = 0; i < length; i++) {
            y[yOffset + i] += a * (x[xOffset + i] * s[sOffset + i] * s[sOffset + i]);
        }
    }

    /** The same, with the last product and the sum in double. */
    public void addScaled(
            double a, float[] x, int xOffset, float[] s, int sOffset, double[] y, int yOffset, int length) {
        for (int i = 0; i < length; i++) {
            y[yOffset + i] += a * (x[xOffset + i] * s[sOffset + i] * s[sOffset + i]);
        }
    }

    /**
     * Adds a row to the figures of its columns. It may run on to whole vectors, and the figures there mean nothing. Masks take the place of
     * branches, which zeros would make unpredictable.
     */
    public void summarise(float[] x, int xOffset, int length, ColumnSums into) {
        for (int i = 0; i < length; i++) {
            int bits = Float.floatToRawIntBits(x[xOffset + i]);
            int size = bits & Integer.MAX_VALUE;
            int isGap = (ColumnSums.INFINITY - size) >> 31;
            int counts = (-size >> 31) & ~isGap;
            into.origins[i] |= bits & counts & ((into.nonZero[i] - 1) >> 31);
            into.nonZero[i] -= counts;
            into.gaps[i] -= isGap;
            into.maxAbs[i] = Math.max(into.maxAbs[i], size);
            double offset =
                    (double) Float.intBitsToFloat(bits & counts) - Float.intBitsToFloat(into.origins[i] & counts);
            into.sums[i] += offset;
            into.squares[i] += offset * offset;
        }
    }
}
