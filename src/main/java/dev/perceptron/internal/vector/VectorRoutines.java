package dev.perceptron.internal.vector;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.zero;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.F2D;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The routines on the Vector API, at 128 to 512 bits.
 *
 * <p>A vector that crosses a call that is not inlined gets boxed, and in a large caller the compiler declines to
 * inline even a one-line helper. So no method here takes or returns a vector. Tails are scalar, because masked
 * loads are slow on JDK 17. A call with nothing to do touches no vector, which keeps the {@link WarmUp} cheap.
 *
 * <p>No call has a sum that a loop carries as its receiver; hence the {@code zero(FLOATS).add(sum)}. The compiler does
 * not know such a vector's class, and its guess from the profile fails at random once two species are in use: the sum
 * is then boxed on every pass, for good.
 *
 * <p>The class extends {@code Throwable} for one reason: HotSpot does not inline an exception's methods into a chain of
 * other callers. Several routines inlined into one caller exhaust its budget, in some runs and not in others, and again
 * leave vectors boxed. {@code AllocationIT} watches all this.
 */
@SuppressWarnings("serial")
final class VectorRoutines extends Throwable implements Routines {
    private static final int BITS = Math.min(512, FloatVector.SPECIES_PREFERRED.vectorBitSize());
    private static final VectorSpecies<Float> FLOATS = VectorSpecies.of(float.class, VectorShape.forBitSize(BITS));
    private static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
    private static final VectorSpecies<Double> DOUBLES = FLOATS.withLanes(double.class);

    /** As many floats as {@link #DOUBLES} has lanes. */
    private static final VectorSpecies<Float> HALF = FLOATS.withShape(VectorShape.forBitSize(BITS / 2));

    private static final int LANES = FLOATS.length();
    private static final int WIDE_LANES = DOUBLES.length();

    /** {@link #LINE}, hidden from the compiler: it does not unroll a loop whose step it cannot know. */
    private final int opaqueLine;

    private VectorRoutines() {
        super(null, null, false, false);
        opaqueLine = LINE;
    }

    /** Returns the interface type, so that verifying a caller does not load this class. */
    static Routines create() {
        return new VectorRoutines();
    }

    @Override
    public String name() {
        return "vector " + BITS + "-bit";
    }

    @Override
    public int lanes() {
        return LANES;
    }

    @Override
    public float dot(float[] x, int xOffset, float[] y, int yOffset, int length) {
        // Four sums hide the four-cycle latency of a fused multiply-add.
        FloatVector a = zero(FLOATS), b = a, c = a, d = a;
        int i = 0;
        for (; i <= length - 4 * LANES; i += 4 * LANES) {
            a = fromArray(FLOATS, x, xOffset + i).fma(fromArray(FLOATS, y, yOffset + i), a);
            b = fromArray(FLOATS, x, xOffset + i + LANES).fma(fromArray(FLOATS, y, yOffset + i + LANES), b);
            c = fromArray(FLOATS, x, xOffset + i + 2 * LANES).fma(fromArray(FLOATS, y, yOffset + i + 2 * LANES), c);
            d = fromArray(FLOATS, x, xOffset + i + 3 * LANES).fma(fromArray(FLOATS, y, yOffset + i + 3 * LANES), d);
        }
        for (; i <= length - LANES; i += LANES) {
            a = fromArray(FLOATS, x, xOffset + i).fma(fromArray(FLOATS, y, yOffset + i), a);
        }
        float tail = 0;
        for (; i < length; i++) {
            tail += x[xOffset + i] * y[yOffset + i];
        }
        return zero(FLOATS).add(a).add(b).add(c).add(d).reduceLanes(ADD) + tail;
    }

    /** The CPU fetches ahead of a load that keeps its stride. In an unrolled loop none does, from one row to the next. */
    @Override
    public float dotStreamed(float[] x, int xOffset, float[] y, int yOffset, int length) {
        if (length == 0) {
            return 0;
        }
        FloatVector a = zero(FLOATS), b = a;
        for (int line = 0; line < length; line += opaqueLine) {
            for (int i = 0; i < LINE; i += LANES) {
                FloatVector sum =
                        fromArray(FLOATS, x, xOffset + line + i).fma(fromArray(FLOATS, y, yOffset + line + i), a);
                a = b;
                b = sum;
            }
        }
        return zero(FLOATS).add(a).add(b).reduceLanes(ADD);
    }

    @Override
    public void dots(
            float[] x,
            int xOffset,
            int length,
            float[] w,
            int wOffset,
            int stride,
            int planes,
            double[] bias,
            double[] out) {
        // Loads are the limit, so five planes share each load of x; more would spill the registers that hold their
        // addresses. A last group that is not full repeats its last plane, and writes into the padding.
        int last = wOffset + (planes - 1) * stride;
        for (int p = 0; p < planes; p += 5) {
            int w0 = wOffset + p * stride;
            int w1 = w0 + Math.min(stride, last - w0), w2 = w1 + Math.min(stride, last - w1);
            int w3 = w2 + Math.min(stride, last - w2), w4 = w3 + Math.min(stride, last - w3);
            FloatVector a = zero(FLOATS), b = a, c = a, d = a, e = a;
            for (int i = 0; i < length; i += LANES) {
                FloatVector values = fromArray(FLOATS, x, xOffset + i);
                a = values.fma(fromArray(FLOATS, w, w0 + i), a);
                b = values.fma(fromArray(FLOATS, w, w1 + i), b);
                c = values.fma(fromArray(FLOATS, w, w2 + i), c);
                d = values.fma(fromArray(FLOATS, w, w3 + i), d);
                e = values.fma(fromArray(FLOATS, w, w4 + i), e);
            }
            out[p] = zero(FLOATS).add(a).reduceLanes(ADD) + bias[p];
            out[p + 1] = zero(FLOATS).add(b).reduceLanes(ADD) + bias[p + 1];
            out[p + 2] = zero(FLOATS).add(c).reduceLanes(ADD) + bias[p + 2];
            out[p + 3] = zero(FLOATS).add(d).reduceLanes(ADD) + bias[p + 3];
            out[p + 4] = zero(FLOATS).add(e).reduceLanes(ADD) + bias[p + 4];
        }
    }

    @Override
    public float dotPacked(int[] words, int offset, int count, float[] w, int wOffset) {
        if (count == 0) {
            return 0;
        }
        FloatVector a = zero(FLOATS), b = a, c = a, d = a;
        for (int i = 0; i < count; i += LANES) {
            IntVector packed = IntVector.fromArray(INTS, words, offset + i);
            int at = wOffset + Words.firstValue(i);
            // The middle bytes are masked where they lie; their sums are scaled back once, after the loop.
            a = ((FloatVector) packed.and(0xFF).convert(I2F, 0)).fma(fromArray(FLOATS, w, at), a);
            b = ((FloatVector) packed.and(0xFF00).convert(I2F, 0)).fma(fromArray(FLOATS, w, at + BLOCK_WORDS), b);
            c = ((FloatVector) packed.and(0xFF0000).convert(I2F, 0)).fma(fromArray(FLOATS, w, at + 2 * BLOCK_WORDS), c);
            d = ((FloatVector) packed.lanewise(LSHR, 24).convert(I2F, 0))
                    .fma(fromArray(FLOATS, w, at + 3 * BLOCK_WORDS), d);
        }
        FloatVector low = broadcast(FLOATS, 0x1p-8f).fma(b, a);
        FloatVector high = broadcast(FLOATS, 0x1p-16f).fma(c, d);
        return low.add(high).reduceLanes(ADD);
    }

    @Override
    public float absDot(float[] w, int wOffset, float[] peaks, int length) {
        if (length == 0) {
            return 0;
        }
        FloatVector sum = zero(FLOATS);
        int i = 0;
        for (; i <= length - LANES; i += LANES) {
            sum = fromArray(FLOATS, w, wOffset + i).abs().fma(fromArray(FLOATS, peaks, i), sum);
        }
        float tail = 0;
        for (; i < length; i++) {
            tail += Math.abs(w[wOffset + i]) * peaks[i];
        }
        return zero(FLOATS).add(sum).reduceLanes(ADD) + tail;
    }

    @Override
    public void axpy(float a, float[] x, int xOffset, float[] y, int yOffset, int length) {
        int i = 0;
        for (; i <= length - LANES; i += LANES) {
            fromArray(FLOATS, x, xOffset + i)
                    .mul(a)
                    .add(fromArray(FLOATS, y, yOffset + i))
                    .intoArray(y, yOffset + i);
        }
        for (; i < length; i++) {
            y[yOffset + i] += a * x[xOffset + i];
        }
    }

    @Override
    public void axpyPacked(float a, int[] words, int offset, int count, float[] y, int yOffset) {
        for (int i = 0; i < count; i += LANES) {
            IntVector packed = IntVector.fromArray(INTS, words, offset + i);
            int at0 = yOffset + Words.firstValue(i),
                    at1 = at0 + BLOCK_WORDS,
                    at2 = at1 + BLOCK_WORDS,
                    at3 = at2 + BLOCK_WORDS;
            FloatVector x0 = (FloatVector) packed.and(0xFF).convert(I2F, 0);
            FloatVector x1 = (FloatVector) packed.lanewise(LSHR, 8).and(0xFF).convert(I2F, 0);
            FloatVector x2 = (FloatVector) packed.lanewise(LSHR, 16).and(0xFF).convert(I2F, 0);
            FloatVector x3 = (FloatVector) packed.lanewise(LSHR, 24).convert(I2F, 0);
            x0.mul(a).add(fromArray(FLOATS, y, at0)).intoArray(y, at0);
            x1.mul(a).add(fromArray(FLOATS, y, at1)).intoArray(y, at1);
            x2.mul(a).add(fromArray(FLOATS, y, at2)).intoArray(y, at2);
            x3.mul(a).add(fromArray(FLOATS, y, at3)).intoArray(y, at3);
        }
    }

    @Override
    public void axpy(double a, float[] x, int xOffset, double[] y, int yOffset, int length) {
        int i = 0;
        for (; i <= length - WIDE_LANES; i += WIDE_LANES) {
            DoubleVector sum = DoubleVector.fromArray(DOUBLES, y, yOffset + i);
            ((DoubleVector) fromArray(HALF, x, xOffset + i).convertShape(F2D, DOUBLES, 0))
                    .mul(a)
                    .add(sum)
                    .intoArray(y, yOffset + i);
        }
        for (; i < length; i++) {
            y[yOffset + i] += a * x[xOffset + i];
        }
    }

    @Override
    public void scaleTwice(float[] x, int xOffset, float[] s, float[] out, int outOffset, int length) {
        int i = 0;
        for (; i <= length - LANES; i += LANES) {
            FloatVector scale = fromArray(FLOATS, s, i);
            fromArray(FLOATS, x, xOffset + i).mul(scale).mul(scale).intoArray(out, outOffset + i);
        }
        for (; i < length; i++) {
            out[outOffset + i] = x[xOffset + i] * s[i] * s[i];
        }
    }

    @Override
    public void raisePeaks(float[] x, int xOffset, float[] peaks, int length) {
        int i = 0;
        for (; i <= length - LANES; i += LANES) {
            fromArray(FLOATS, x, xOffset + i)
                    .abs()
                    .max(fromArray(FLOATS, peaks, i))
                    .intoArray(peaks, i);
        }
        for (; i < length; i++) {
            peaks[i] = Math.max(peaks[i], Math.abs(x[xOffset + i]));
        }
    }

    @Override
    public void unpack(int[] words, int offset, int count, float[] out, int outOffset) {
        for (int i = 0; i < count; i += LANES) {
            IntVector packed = IntVector.fromArray(INTS, words, offset + i);
            int at = outOffset + Words.firstValue(i);
            ((FloatVector) packed.and(0xFF).convert(I2F, 0)).intoArray(out, at);
            ((FloatVector) packed.lanewise(LSHR, 8).and(0xFF).convert(I2F, 0)).intoArray(out, at + BLOCK_WORDS);
            ((FloatVector) packed.lanewise(LSHR, 16).and(0xFF).convert(I2F, 0)).intoArray(out, at + 2 * BLOCK_WORDS);
            ((FloatVector) packed.lanewise(LSHR, 24).convert(I2F, 0)).intoArray(out, at + 3 * BLOCK_WORDS);
        }
    }

    @Override
    public void combine(
            int[] columns,
            int columnOffset,
            float[] values,
            int valueOffset,
            int count,
            float[] table,
            int planes,
            double[] out) {
        // A product of two floats is exact in double, so fusing changes no bit here.
        for (int p = 0; p < planes; p += 2 * WIDE_LANES) {
            DoubleVector a = DoubleVector.zero(DOUBLES), b = a;
            for (int i = 0; i < count; i++) {
                DoubleVector value = DoubleVector.broadcast(DOUBLES, (double) values[valueOffset + i]);
                int at = columns[columnOffset + i] * planes + p;
                a = ((DoubleVector) fromArray(HALF, table, at).convertShape(F2D, DOUBLES, 0)).fma(value, a);
                b = ((DoubleVector) fromArray(HALF, table, at + WIDE_LANES).convertShape(F2D, DOUBLES, 0))
                        .fma(value, b);
            }
            DoubleVector.zero(DOUBLES).add(a).intoArray(out, p);
            DoubleVector.zero(DOUBLES).add(b).intoArray(out, p + WIDE_LANES);
        }
    }

    @Override
    public int tileDots(
            int[] columns,
            float[] values,
            int from,
            int to,
            int limit,
            int[] places,
            float[] tile,
            int rows,
            int sums) {
        int i = from;
        // Each lane is one row and sums in column order, so the width cannot change a bit.
        for (int r = 0; r < rows; r += 8 * LANES) {
            int out = sums + r;
            FloatVector a = fromArray(FLOATS, tile, out);
            FloatVector b = fromArray(FLOATS, tile, out + LANES);
            FloatVector c = fromArray(FLOATS, tile, out + 2 * LANES);
            FloatVector d = fromArray(FLOATS, tile, out + 3 * LANES);
            FloatVector e = fromArray(FLOATS, tile, out + 4 * LANES);
            FloatVector f = fromArray(FLOATS, tile, out + 5 * LANES);
            FloatVector g = fromArray(FLOATS, tile, out + 6 * LANES);
            FloatVector h = fromArray(FLOATS, tile, out + 7 * LANES);
            for (i = from; i < to && columns[i] < limit; i++) {
                FloatVector value = broadcast(FLOATS, values[i]);
                int at = places[columns[i]] + r;
                a = fromArray(FLOATS, tile, at).mul(value).add(a);
                b = fromArray(FLOATS, tile, at + LANES).mul(value).add(b);
                c = fromArray(FLOATS, tile, at + 2 * LANES).mul(value).add(c);
                d = fromArray(FLOATS, tile, at + 3 * LANES).mul(value).add(d);
                e = fromArray(FLOATS, tile, at + 4 * LANES).mul(value).add(e);
                f = fromArray(FLOATS, tile, at + 5 * LANES).mul(value).add(f);
                g = fromArray(FLOATS, tile, at + 6 * LANES).mul(value).add(g);
                h = fromArray(FLOATS, tile, at + 7 * LANES).mul(value).add(h);
            }
            FloatVector zero = zero(FLOATS);
            zero.add(a).intoArray(tile, out);
            zero.add(b).intoArray(tile, out + LANES);
            zero.add(c).intoArray(tile, out + 2 * LANES);
            zero.add(d).intoArray(tile, out + 3 * LANES);
            zero.add(e).intoArray(tile, out + 4 * LANES);
            zero.add(f).intoArray(tile, out + 5 * LANES);
            zero.add(g).intoArray(tile, out + 6 * LANES);
            zero.add(h).intoArray(tile, out + 7 * LANES);
        }
        return i;
    }

    /** {@link Exp#of}, operation for operation. */
    @Override
    public void gaussian(float gamma, float norm, float[] norms, float[] dots, int offset, int rows) {
        if (rows == 0) {
            return;
        }
        FloatVector one = broadcast(FLOATS, 1f);
        FloatVector floor = broadcast(FLOATS, Exp.FLOOR);
        FloatVector log2e = broadcast(FLOATS, Exp.LOG2_E);
        FloatVector rounder = broadcast(FLOATS, Exp.ROUNDER);
        FloatVector ln2High = broadcast(FLOATS, Exp.LN2_HIGH);
        FloatVector ln2Low = broadcast(FLOATS, Exp.LN2_LOW);
        FloatVector c2 = broadcast(FLOATS, Exp.C2);
        FloatVector c3 = broadcast(FLOATS, Exp.C3);
        FloatVector c4 = broadcast(FLOATS, Exp.C4);
        FloatVector c5 = broadcast(FLOATS, Exp.C5);
        FloatVector c6 = broadcast(FLOATS, Exp.C6);
        for (int i = 0; i < rows; i += LANES) {
            FloatVector dot = fromArray(FLOATS, dots, offset + i);
            FloatVector distance = fromArray(FLOATS, norms, i).add(norm).sub(dot.add(dot));
            FloatVector x = distance.mul(-gamma).min(zero(FLOATS)).max(floor);
            FloatVector shifted = x.mul(log2e).add(rounder);
            FloatVector n = shifted.sub(rounder);
            FloatVector r = x.sub(n.mul(ln2High)).sub(n.mul(ln2Low));
            FloatVector series = r.mul(c6).add(c5).mul(r).add(c4).mul(r).add(c3);
            series = series.mul(r).add(c2).mul(r).add(one).mul(r).add(one);
            IntVector power = shifted.reinterpretAsInts().add(127).lanewise(LSHL, 23);
            series.mul(power.reinterpretAsFloats()).intoArray(dots, offset + i);
        }
    }

    /** Apart from the exception class, so that this does get inlined. */
    private static final class Words {
        /** The position of the value in the low byte of word {@code i}. */
        static int firstValue(int i) {
            return LANES == BLOCK_WORDS ? 4 * i : i + 3 * (i & -BLOCK_WORDS);
        }
    }
}
