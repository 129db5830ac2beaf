package dev.perceptron.bench;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHR;

import dev.perceptron.data.Dataset;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;

/**
 * Benchmarks each optimisation step from the textbook loop to the library's. {@code docs/vector-api.md} explains the
 * steps, and a test checks that the code it quotes is in this file. The first four benchmarks time one epoch of the
 * classic experiment. The last two time scoring all rows against ten planes (weight vectors).
 */
public class Steps extends Timing {
    static final int EPOCHS = 10;
    static final int WIDTH = 784;
    static final int PLANES = 10;

    private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    private static final int LANES = FLOATS.length();

    /** The number of ints in a packed row: 784 ÷ 4 = 196, rounded up to a multiple of 16 lanes. */
    private static final int WORDS = 208;

    /**
     * The bias update, 255². Weight updates add raw pixels instead of pixels ÷ 255, which scales w·x by 255², so the
     * bias is scaled to match.
     */
    private static final int BIAS_STEP = 255 * 255;

    /**
     * The rounding error of {@link #packedDot} is at most this factor times Σ|w[j]·x[j]|. A product is rounded at most
     * WORDS / LANES times in its accumulator, twice when the accumulators are added, and LANES times in the reduction.
     * Each rounding has a relative error of at most 2⁻²⁴, and the extra 1% covers higher-order terms.
     */
    private static final double ERROR_PER_ABS_DOT = 1.01 * (WORDS / LANES + 2 + LANES) * 0x1p-24;

    int rows;
    private int[] labels;
    private float[] x;
    private int[] packed;
    private float[] planes;

    @Setup
    public void load() {
        Dataset mnist = Workloads.mnist();
        rows = mnist.size();
        labels = new int[rows];
        x = new float[rows * WIDTH];
        packed = new int[rows * WORDS];
        for (int row = 0; row < rows; row++) {
            labels[row] = Integer.parseInt(mnist.labelNames().get(mnist.labelCode(row))) >= 5 ? 1 : -1;
            float[] pixels = mnist.row(row);
            System.arraycopy(pixels, 0, x, row * WIDTH, WIDTH);
            for (int j = 0; j < WIDTH; j++) {
                packed[row * WORDS + j % WORDS] |= (int) pixels[j] << (8 * (j / WORDS));
            }
        }
        planes = Arrays.copyOfRange(x, 0, PLANES * WIDTH);
    }

    @Benchmark
    @OperationsPerInvocation(EPOCHS)
    public float[] textbook() {
        float[] w = new float[WIDTH];
        double b = 0;
        for (int epoch = 0; epoch < EPOCHS; epoch++) {
            for (int row = 0; row < rows; row++) {
                int y = labels[row];
                double score = 0;
                for (int j = 0; j < WIDTH; j++) {
                    score += (double) w[j] * x[row * WIDTH + j];
                }
                if (y * (score + b) <= 0) {
                    for (int j = 0; j < WIDTH; j++) {
                        w[j] += y * x[row * WIDTH + j];
                    }
                    b += y * BIAS_STEP;
                }
            }
        }
        return w;
    }

    private static float dot(float[] x, int at, float[] w, int from) {
        FloatVector sum = FloatVector.zero(FLOATS);
        for (int j = 0; j < WIDTH; j += LANES) {
            sum = FloatVector.fromArray(FLOATS, x, at + j).fma(FloatVector.fromArray(FLOATS, w, from + j), sum);
        }
        return sum.reduceLanes(ADD);
    }

    private static void axpy(float a, float[] x, int at, float[] w) {
        for (int j = 0; j < WIDTH; j += LANES) {
            FloatVector.fromArray(FLOATS, x, at + j)
                    .mul(a)
                    .add(FloatVector.fromArray(FLOATS, w, j))
                    .intoArray(w, j);
        }
    }

    @Benchmark
    @OperationsPerInvocation(EPOCHS)
    public float[] vectors() {
        float[] w = new float[WIDTH];
        double b = 0;
        for (int epoch = 0; epoch < EPOCHS; epoch++) {
            for (int row = 0; row < rows; row++) {
                int y = labels[row];
                if (y * (dot(x, row * WIDTH, w, 0) + b) <= 0) {
                    axpy(y, x, row * WIDTH, w);
                    b += y * BIAS_STEP;
                }
            }
        }
        return w;
    }

    private static float packedDot(int[] words, int at, float[] w) {
        FloatVector a = FloatVector.zero(FLOATS), b = a, c = a, d = a;
        for (int j = 0; j < WORDS; j += LANES) {
            IntVector four = IntVector.fromArray(INTS, words, at + j);
            FloatVector x0 = (FloatVector) four.and(255).convert(I2F, 0);
            FloatVector x1 = (FloatVector) four.lanewise(LSHR, 8).and(255).convert(I2F, 0);
            FloatVector x2 = (FloatVector) four.lanewise(LSHR, 16).and(255).convert(I2F, 0);
            FloatVector x3 = (FloatVector) four.lanewise(LSHR, 24).convert(I2F, 0);
            a = x0.fma(FloatVector.fromArray(FLOATS, w, j), a);
            b = x1.fma(FloatVector.fromArray(FLOATS, w, j + WORDS), b);
            c = x2.fma(FloatVector.fromArray(FLOATS, w, j + 2 * WORDS), c);
            d = x3.fma(FloatVector.fromArray(FLOATS, w, j + 3 * WORDS), d);
        }
        return a.add(b).add(c.add(d)).reduceLanes(ADD);
    }

    private static void packedAxpy(float a, int[] words, int at, float[] w) {
        for (int part = 0; part < 4; part++) {
            for (int j = 0; j < WORDS; j += LANES) {
                IntVector pixels = IntVector.fromArray(INTS, words, at + j)
                        .lanewise(LSHR, 8 * part)
                        .and(255);
                FloatVector old = FloatVector.fromArray(FLOATS, w, part * WORDS + j);
                ((FloatVector) pixels.convert(I2F, 0)).mul(a).add(old).intoArray(w, part * WORDS + j);
            }
        }
    }

    @Benchmark
    @OperationsPerInvocation(EPOCHS)
    public float[] fewerBytes() {
        float[] w = new float[4 * WORDS];
        double b = 0;
        for (int epoch = 0; epoch < EPOCHS; epoch++) {
            for (int row = 0; row < rows; row++) {
                int y = labels[row];
                if (y * (packedDot(packed, row * WORDS, w) + b) <= 0) {
                    packedAxpy(y, packed, row * WORDS, w);
                    b += y * BIAS_STEP;
                }
            }
        }
        return Arrays.copyOf(w, WIDTH);
    }

    /**
     * Returns w·x summed in double and in column order. This is the reference that the float estimate must agree with
     * in sign.
     */
    private double definedScore(int row, float[] w) {
        double sum = 0;
        for (int j = 0; j < WIDTH; j++) {
            sum += (double) w[j] * x[row * WIDTH + j];
        }
        return sum;
    }

    /** Returns Σ|w[j]|, the L1 norm. */
    private static double sumOfSizes(float[] w) {
        double sum = 0;
        for (float weight : w) {
            sum += Math.abs(weight);
        }
        return sum;
    }

    @Benchmark
    @OperationsPerInvocation(EPOCHS)
    public float[] estimateAndBound() {
        float[] w = new float[4 * WORDS];
        double b = 0;
        double sizes = 0; // at least the sum of |w[j]|
        for (int epoch = 0; epoch < EPOCHS; epoch++) {
            for (int row = 0; row < rows; row++) {
                int y = labels[row];
                double score = packedDot(packed, row * WORDS, w) + b;
                if (Math.abs(score) <= ERROR_PER_ABS_DOT * 255 * sizes) {
                    score = definedScore(row, w) + b;
                    sizes = sumOfSizes(w);
                }
                if (y * score <= 0) {
                    packedAxpy(y, packed, row * WORDS, w);
                    b += y * BIAS_STEP;
                    sizes += 255 * WIDTH;
                }
            }
        }
        return Arrays.copyOf(w, WIDTH);
    }

    @Benchmark
    public float[] planeByPlane() {
        float[] scores = new float[rows * PLANES];
        for (int row = 0; row < rows; row++) {
            for (int plane = 0; plane < PLANES; plane++) {
                scores[row * PLANES + plane] = dot(x, row * WIDTH, planes, plane * WIDTH);
            }
        }
        return scores;
    }

    /** Scores two rows against two planes at once, so that each loaded vector is used twice. */
    private static void twoByTwo(float[] x, int row, float[] w, int plane, float[] scores) {
        FloatVector a = FloatVector.zero(FLOATS), b = a, c = a, d = a;
        for (int j = 0; j < WIDTH; j += LANES) {
            FloatVector x0 = FloatVector.fromArray(FLOATS, x, row * WIDTH + j);
            FloatVector x1 = FloatVector.fromArray(FLOATS, x, (row + 1) * WIDTH + j);
            FloatVector w0 = FloatVector.fromArray(FLOATS, w, plane * WIDTH + j);
            FloatVector w1 = FloatVector.fromArray(FLOATS, w, (plane + 1) * WIDTH + j);
            a = x0.fma(w0, a);
            b = x0.fma(w1, b);
            c = x1.fma(w0, c);
            d = x1.fma(w1, d);
        }
        scores[row * PLANES + plane] = a.reduceLanes(ADD);
        scores[row * PLANES + plane + 1] = b.reduceLanes(ADD);
        scores[(row + 1) * PLANES + plane] = c.reduceLanes(ADD);
        scores[(row + 1) * PLANES + plane + 1] = d.reduceLanes(ADD);
    }

    @Benchmark
    public float[] blocks() {
        float[] scores = new float[rows * PLANES];
        for (int row = 0; row < rows; row += 2) {
            for (int plane = 0; plane < PLANES; plane += 2) {
                twoByTwo(x, row, planes, plane, scores);
            }
        }
        return scores;
    }
}
