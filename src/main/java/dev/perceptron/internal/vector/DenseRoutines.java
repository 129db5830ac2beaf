package dev.perceptron.internal.vector;

/** The loops over one row of floats. */
@SuppressWarnings("serial")
public sealed class DenseRoutines extends NotInlined permits VectorDenseRoutines {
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

    /** Estimates {@code Σ |x[i] y[i]|}. */
    public float absDot(float[] x, int xOffset, float[] y, int yOffset, int length) {
        float sum = 0;
        for (int i = 0; i < length; i++) {
            sum += Math.abs(x[xOffset + i] * y[yOffset + i]);
        }
        return sum;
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

    /** Raises each peak to the bits of the largest {@code |x|} in its column; a NaN is the largest of all. */
    public void raisePeaks(float[] x, int xOffset, int width, int rows, int[] peaks) {
        for (int at = xOffset; at < xOffset + rows * width; at += width) {
            for (int i = 0; i < width; i++) {
                int size = Float.floatToRawIntBits(x[at + i]) & Integer.MAX_VALUE;
                if (size > peaks[i]) {
                    peaks[i] = size;
                }
            }
        }
    }
}
