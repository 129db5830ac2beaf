package dev.perceptron.internal.vector;

/** The scalar loops over one dense row of floats. */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
public sealed class DenseRoutines extends NotInlined permits VectorDenseRoutines {
    static final DenseRoutines SCALAR = new DenseRoutines();

    DenseRoutines() {}

    /** Estimates {@code Σ x[i] y[i]}. */
    public float dot(float[] x, int xOffset, float[] y, int yOffset, int length) {
        // Four independent sums, because with one each addition would wait for the previous one.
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
     * Skips the rows of {@code x} that one plane clearly classifies correctly. Returns the first other visit from
     * {@code from} on, and leaves its dot product in {@link Visits#estimate}; returns {@code visits.end} if there is
     * none. The weights must be padded with zeros to whole vectors.
     */
    public int skipCorrect(float[] x, int width, float[] w, int wOffset, Visits visits, int from) {
        for (int i = from; i < visits.end; i++) {
            visits.estimate = dot(x, visits.order[i] * width, w, wOffset, width);
            if (!visits.isClearlyCorrect(visits.order[i], visits.estimate)) {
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

    /**
     * {@code y[i] += a (x[i] s[i] s[i])}. It multiplies by {@code s[i]} twice, since the square alone may overflow or
     * underflow a float.
     */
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
     * Adds a row to the statistics of its columns. The vector form rounds {@code length} up to whole vectors, which
     * leaves garbage in the statistics past the end. Conditions are bit masks (-1 or 0), because branches on zeros
     * would be mispredicted.
     */
    public void summarise(float[] x, int xOffset, int length, ColumnSums into) {
        for (int i = 0; i < length; i++) {
            int bits = Float.floatToRawIntBits(x[xOffset + i]);
            int absBits = bits & Integer.MAX_VALUE;
            int isGap = (ColumnSums.INFINITY - absBits) >> 31;
            int isNonZero = (-absBits >> 31) & ~isGap;
            into.origins[i] |= bits & isNonZero & ((into.nonZero[i] - 1) >> 31);
            into.nonZero[i] -= isNonZero;
            into.gaps[i] -= isGap;
            into.maxAbs[i] = Math.max(into.maxAbs[i], absBits);
            double deviation =
                    (double) Float.intBitsToFloat(bits & isNonZero) - Float.intBitsToFloat(into.origins[i] & isNonZero);
            into.sums[i] += deviation;
            into.squares[i] += deviation * deviation;
        }
    }

    /** Estimates {@code Σ |x[i] * y[i]|}, which bounds the rounding error of {@link #dot}. */
    public float absDot(float[] x, int xOffset, float[] y, int yOffset, int length) {
        float a = 0, b = 0;
        int i = 0;
        for (; i < length - 1; i += 2) {
            a += Math.abs(x[xOffset + i] * y[yOffset + i]);
            b += Math.abs(x[xOffset + i + 1] * y[yOffset + i + 1]);
        }
        return i == length ? a + b : a + b + Math.abs(x[xOffset + i] * y[yOffset + i]);
    }
}
