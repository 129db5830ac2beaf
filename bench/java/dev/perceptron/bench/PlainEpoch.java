package dev.perceptron.bench;

import dev.perceptron.data.Dataset;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;

/**
 * Benchmarks one epoch of the classic experiment without the Vector API, as the baseline for {@link ClassicEpoch}. The
 * loops are plain Java, written so that HotSpot can auto-vectorise them. Unlike the library, they do not check for
 * rounding errors or overflow.
 */
@OperationsPerInvocation(Workloads.CLASSIC_EPOCHS)
public class PlainEpoch extends Timing {
    private static final int WIDTH = 784;
    private static final int QUARTER = WIDTH / 4;

    /**
     * The bias update, 255². Weight updates add raw pixels instead of pixels ÷ 255, which scales w·x by 255², so the
     * bias is scaled to match.
     */
    private static final int BIAS_STEP = 255 * 255;

    /** The number of rows to train on. A test lowers it. */
    int rows;

    private int[] labels;
    private float[] x;

    /** Each row's pixels, four to an int: byte {@code k} of word {@code j} is pixel {@code k * QUARTER + j}. */
    private int[][] packed;

    @Setup
    public void load() {
        Dataset mnist = Workloads.mnist();
        rows = mnist.size();
        labels = new int[rows];
        x = new float[labels.length * WIDTH];
        packed = new int[labels.length][QUARTER];
        for (int row = 0; row < labels.length; row++) {
            labels[row] = Integer.parseInt(mnist.labelNames().get(mnist.labelCode(row))) >= 5 ? 1 : -1;
            float[] pixels = mnist.row(row);
            System.arraycopy(pixels, 0, x, row * WIDTH, WIDTH);
            for (int j = 0; j < WIDTH; j++) {
                packed[row][j % QUARTER] |= (int) pixels[j] << (8 * (j / QUARTER));
            }
        }
    }

    /**
     * Trains on float rows. Each row is copied into four arrays, their products with the weights are added element by
     * element, and only the final sum is scalar. This works round two limits: HotSpot may not reorder a float sum, and
     * JDK 17 vectorises a loop with a store only if all its arrays use the same index.
     */
    @Benchmark
    public float[][] onFloats() {
        float[][] w = new float[4][QUARTER], row = new float[4][QUARTER];
        float[] products = new float[QUARTER];
        double b = 0;
        for (int epoch = 0; epoch < Workloads.CLASSIC_EPOCHS; epoch++) {
            for (int i = 0; i < rows; i++) {
                for (int k = 0; k < 4; k++) {
                    System.arraycopy(x, i * WIDTH + k * QUARTER, row[k], 0, QUARTER);
                }
                multiply(row[0], w[0], row[1], w[1], products);
                multiplyAdd(row[2], w[2], row[3], w[3], products);
                int y = labels[i];
                if (y * (sum(products) + b) <= 0) {
                    for (int k = 0; k < 4; k++) {
                        axpy(y, row[k], w[k]);
                    }
                    b += y * BIAS_STEP;
                }
            }
        }
        return w;
    }

    private static void multiply(float[] x0, float[] w0, float[] x1, float[] w1, float[] out) {
        for (int j = 0; j < out.length; j++) {
            out[j] = x0[j] * w0[j] + x1[j] * w1[j];
        }
    }

    private static void multiplyAdd(float[] x0, float[] w0, float[] x1, float[] w1, float[] out) {
        for (int j = 0; j < out.length; j++) {
            out[j] += x0[j] * w0[j] + x1[j] * w1[j];
        }
    }

    private static float sum(float[] values) {
        float a = 0, b = 0, c = 0, d = 0;
        for (int j = 0; j < QUARTER; j += 4) {
            a += values[j];
            b += values[j + 1];
            c += values[j + 2];
            d += values[j + 3];
        }
        return a + b + (c + d);
    }

    private static void axpy(float a, float[] x, float[] w) {
        for (int j = 0; j < w.length; j++) {
            w[j] += a * x[j];
        }
    }

    /**
     * Trains on packed bytes. The weights are integers, so the dot product is an int sum, which HotSpot can vectorise.
     */
    @Benchmark
    public int[][] onBytes() {
        int[][] w = new int[4][QUARTER];
        long b = 0;
        for (int epoch = 0; epoch < Workloads.CLASSIC_EPOCHS; epoch++) {
            for (int i = 0; i < rows; i++) {
                int y = labels[i];
                if (y * (b + dot(packed[i], 0, w[0], w[1]) + dot(packed[i], 16, w[2], w[3])) <= 0) {
                    for (int k = 0; k < 4; k++) {
                        axpy(y, packed[i], 8 * k, w[k]);
                    }
                    b += (long) y * BIAS_STEP;
                }
            }
        }
        return w;
    }

    private static int dot(int[] words, int shift, int[] low, int[] high) {
        int sum = 0;
        for (int j = 0; j < words.length; j++) {
            int word = words[j] >>> shift;
            sum += (word & 255) * low[j] + ((word >>> 8) & 255) * high[j];
        }
        return sum;
    }

    private static void axpy(int a, int[] words, int shift, int[] w) {
        for (int j = 0; j < w.length; j++) {
            w[j] += a * ((words[j] >>> shift) & 255);
        }
    }
}
