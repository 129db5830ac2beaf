package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.DOUBLES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_VECTOR;
import static dev.perceptron.internal.vector.Lanes.FLOATS;
import static dev.perceptron.internal.vector.Lanes.FLOAT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.HALF;
import static dev.perceptron.internal.vector.Lanes.INTS;
import static dev.perceptron.internal.vector.Lanes.INT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Lanes.MANY_REGISTERS;
import static dev.perceptron.internal.vector.Lanes.WIDE_LANES;
import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;
import static dev.perceptron.internal.vector.Routines.SHARING_PLANES;
import static java.lang.Math.min;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.zero;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.F2D;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.util.stream.IntStream;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.Vector;

/** Loads are the limit of a dot product, so each loop here keeps a tile of sums in registers, and uses a load many times. */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
final class VectorBlockRoutines extends BlockRoutines {
    static final BlockRoutines VECTOR = new VectorBlockRoutines();

    private static final int[] PLACES = IntStream.range(0, LANES).toArray();

    /**
     * Each shape of tile keeps at least eight sums under way, which hides the latency of each. It is a method of its own, because with the
     * variables of an outer loop at hand C2 spills those of the inner one.
     */
    @Override
    public void tile(float[] x, int[] rows, int count, int length, Table table, float[] out) {
        int p = 0, planes = table.planes();
        for (; p < planes - (MANY_REGISTERS ? 3 : 1) * LANES; p += (MANY_REGISTERS ? 5 : 2) * LANES) {
            for (int r = 0; r < count; r += 4) {
                fourRows(x, rows, r, length, table, p, out);
            }
        }
        for (; p < planes; p += LANES) {
            eightRows(x, rows, length, table, p, out);
        }
    }

    /** Four rows against five vectors of planes, or against two where the CPU has only 16 registers. */
    private static void fourRows(float[] x, int[] rows, int r, int length, Table table, int p, float[] out) {
        if (length == 0) {
            return;
        }
        float[] weights = table.values(), bias = table.bias();

        int x0 = rows[r], x1 = rows[r + 1], x2 = rows[r + 2], x3 = rows[r + 3];
        FloatVector a0 = fromArray(FLOATS, bias, p), b0 = a0, c0 = a0, d0 = a0;
        FloatVector a1 = fromArray(FLOATS, bias, p + LANES), b1 = a1, c1 = a1, d1 = a1;
        FloatVector a2 = fromArray(FLOATS, bias, p + 2 * LANES), b2 = a2, c2 = a2, d2 = a2;
        FloatVector a3 = fromArray(FLOATS, bias, p + 3 * LANES), b3 = a3, c3 = a3, d3 = a3;
        FloatVector a4 = fromArray(FLOATS, bias, p + 4 * LANES), b4 = a4, c4 = a4, d4 = a4;

        for (int i = 0, at = p, planes = table.planes(); i < length; i++, at += planes) {
            FloatVector a = broadcast(FLOATS, x[x0 + i]), b = broadcast(FLOATS, x[x1 + i]);
            FloatVector c = broadcast(FLOATS, x[x2 + i]), d = broadcast(FLOATS, x[x3 + i]);
            FloatVector w = fromArray(FLOATS, weights, at);
            a0 = a.fma(w, a0);
            b0 = b.fma(w, b0);
            c0 = c.fma(w, c0);
            d0 = d.fma(w, d0);
            w = fromArray(FLOATS, weights, at + LANES);
            a1 = a.fma(w, a1);
            b1 = b.fma(w, b1);
            c1 = c.fma(w, c1);
            d1 = d.fma(w, d1);
            if (MANY_REGISTERS) {
                w = fromArray(FLOATS, weights, at + 2 * LANES);
                a2 = a.fma(w, a2);
                b2 = b.fma(w, b2);
                c2 = c.fma(w, c2);
                d2 = d.fma(w, d2);
                w = fromArray(FLOATS, weights, at + 3 * LANES);
                a3 = a.fma(w, a3);
                b3 = b.fma(w, b3);
                c3 = c.fma(w, c3);
                d3 = d.fma(w, d3);
                w = fromArray(FLOATS, weights, at + 4 * LANES);
                a4 = a.fma(w, a4);
                b4 = b.fma(w, b4);
                c4 = c.fma(w, c4);
                d4 = d.fma(w, d4);
            }
        }
        int stride = out.length / BLOCK_ROWS, a = r * stride + p, b = a + stride, c = b + stride, d = c + stride;
        FLOAT_VECTOR.cast(a0).intoArray(out, a);
        FLOAT_VECTOR.cast(b0).intoArray(out, b);
        FLOAT_VECTOR.cast(c0).intoArray(out, c);
        FLOAT_VECTOR.cast(d0).intoArray(out, d);
        FLOAT_VECTOR.cast(a1).intoArray(out, a + LANES);
        FLOAT_VECTOR.cast(b1).intoArray(out, b + LANES);
        FLOAT_VECTOR.cast(c1).intoArray(out, c + LANES);
        FLOAT_VECTOR.cast(d1).intoArray(out, d + LANES);
        if (MANY_REGISTERS) {
            FLOAT_VECTOR.cast(a2).intoArray(out, a + 2 * LANES);
            FLOAT_VECTOR.cast(b2).intoArray(out, b + 2 * LANES);
            FLOAT_VECTOR.cast(c2).intoArray(out, c + 2 * LANES);
            FLOAT_VECTOR.cast(d2).intoArray(out, d + 2 * LANES);
            FLOAT_VECTOR.cast(a3).intoArray(out, a + 3 * LANES);
            FLOAT_VECTOR.cast(b3).intoArray(out, b + 3 * LANES);
            FLOAT_VECTOR.cast(c3).intoArray(out, c + 3 * LANES);
            FLOAT_VECTOR.cast(d3).intoArray(out, d + 3 * LANES);
            FLOAT_VECTOR.cast(a4).intoArray(out, a + 4 * LANES);
            FLOAT_VECTOR.cast(b4).intoArray(out, b + 4 * LANES);
            FLOAT_VECTOR.cast(c4).intoArray(out, c + 4 * LANES);
            FLOAT_VECTOR.cast(d4).intoArray(out, d + 4 * LANES);
        }
    }

    /** Eight rows against one vector of planes.  */
    private static void eightRows(float[] x, int[] rows, int length, Table table, int p, float[] out) {
        if (length == 0) {
            return;
        }
        float[] weights = table.values(), bias = table.bias();

        int x0 = rows[0],
                x1 = rows[1],
                x2 = rows[2],
                x3 = rows[3],
                x4 = rows[4],
                x5 = rows[5],
                x6 = rows[6],
                x7 = rows[7];
        FloatVector a = fromArray(FLOATS, bias, p), b = a, c = a, d = a, e = a, f = a, g = a, h = a;
        for (int i = 0, at = p, planes = table.planes(); i < length; i++, at += planes) {
            FloatVector w = fromArray(FLOATS, weights, at);
            a = broadcast(FLOATS, x[x0 + i]).fma(w, a);
            b = broadcast(FLOATS, x[x1 + i]).fma(w, b);
            c = broadcast(FLOATS, x[x2 + i]).fma(w, c);
            d = broadcast(FLOATS, x[x3 + i]).fma(w, d);
            e = broadcast(FLOATS, x[x4 + i]).fma(w, e);
            f = broadcast(FLOATS, x[x5 + i]).fma(w, f);
            g = broadcast(FLOATS, x[x6 + i]).fma(w, g);
            h = broadcast(FLOATS, x[x7 + i]).fma(w, h);
        }
        int stride = out.length / BLOCK_ROWS;
        FLOAT_VECTOR.cast(a).intoArray(out, p);
        FLOAT_VECTOR.cast(b).intoArray(out, p + stride);
        FLOAT_VECTOR.cast(c).intoArray(out, p + 2 * stride);
        FLOAT_VECTOR.cast(d).intoArray(out, p + 3 * stride);
        FLOAT_VECTOR.cast(e).intoArray(out, p + 4 * stride);
        FLOAT_VECTOR.cast(f).intoArray(out, p + 5 * stride);
        FLOAT_VECTOR.cast(g).intoArray(out, p + 6 * stride);
        FLOAT_VECTOR.cast(h).intoArray(out, p + 7 * stride);
    }

    /** A product of two floats is exact in double, so fusing changes no bit. */
    @Override
    public void tile(float[] x, int[] rows, int count, int length, float[] table, int planes, double[] out) {
        int p = 0;
        for (; MANY_REGISTERS && p < planes - 4 * WIDE_LANES; p += 5 * WIDE_LANES) {
            for (int r = 0; r < count; r += 4) {
                fiveVectors(x, rows, r, length, table, planes, p, out);
            }
        }
        for (; p < planes - WIDE_LANES; p += 2 * WIDE_LANES) {
            for (int r = 0; r < count; r += 4) {
                twoVectors(x, rows, r, length, table, planes, p, out);
            }
        }
        if (p < planes) {
            oneVector(x, rows, length, table, planes, p, out);
        }
    }

    private static void oneVector(float[] x, int[] rows, int length, float[] table, int planes, int p, double[] out) {
        if (length == 0) {
            return;
        }
        int x0 = rows[0],
                x1 = rows[1],
                x2 = rows[2],
                x3 = rows[3],
                x4 = rows[4],
                x5 = rows[5],
                x6 = rows[6],
                x7 = rows[7];
        DoubleVector a = DoubleVector.zero(DOUBLES), b = a, c = a, d = a, e = a, f = a, g = a, h = a;
        for (int i = 0, at = p; i < length; i++, at += planes) {
            Vector<Double> w = fromArray(HALF, table, at).convertShape(F2D, DOUBLES, 0);
            a = DoubleVector.broadcast(DOUBLES, (double) x[x0 + i]).fma(w, a);
            b = DoubleVector.broadcast(DOUBLES, (double) x[x1 + i]).fma(w, b);
            c = DoubleVector.broadcast(DOUBLES, (double) x[x2 + i]).fma(w, c);
            d = DoubleVector.broadcast(DOUBLES, (double) x[x3 + i]).fma(w, d);
            e = DoubleVector.broadcast(DOUBLES, (double) x[x4 + i]).fma(w, e);
            f = DoubleVector.broadcast(DOUBLES, (double) x[x5 + i]).fma(w, f);
            g = DoubleVector.broadcast(DOUBLES, (double) x[x6 + i]).fma(w, g);
            h = DoubleVector.broadcast(DOUBLES, (double) x[x7 + i]).fma(w, h);
        }
        int stride = out.length / BLOCK_ROWS;
        DOUBLE_VECTOR.cast(a).intoArray(out, p);
        DOUBLE_VECTOR.cast(b).intoArray(out, p + stride);
        DOUBLE_VECTOR.cast(c).intoArray(out, p + 2 * stride);
        DOUBLE_VECTOR.cast(d).intoArray(out, p + 3 * stride);
        DOUBLE_VECTOR.cast(e).intoArray(out, p + 4 * stride);
        DOUBLE_VECTOR.cast(f).intoArray(out, p + 5 * stride);
        DOUBLE_VECTOR.cast(g).intoArray(out, p + 6 * stride);
        DOUBLE_VECTOR.cast(h).intoArray(out, p + 7 * stride);
    }

    private static void fiveVectors(
            float[] x, int[] rows, int r, int length, float[] table, int planes, int p, double[] out) {
        if (length == 0) {
            return;
        }

        int x0 = rows[r], x1 = rows[r + 1], x2 = rows[r + 2], x3 = rows[r + 3];
        DoubleVector a0 = DoubleVector.zero(DOUBLES), b0 = a0, c0 = a0, d0 = a0, a1 = a0, b1 = a0, c1 = a0, d1 = a0;
        DoubleVector a2 = a0, b2 = a0, c2 = a0, d2 = a0, a3 = a0, b3 = a0, c3 = a0, d3 = a0;
        DoubleVector a4 = a0, b4 = a0, c4 = a0, d4 = a0;
        for (int i = 0, at = p; i < length; i++, at += planes) {
            DoubleVector a = DoubleVector.broadcast(DOUBLES, (double) x[x0 + i]);
            DoubleVector b = DoubleVector.broadcast(DOUBLES, (double) x[x1 + i]);
            DoubleVector c = DoubleVector.broadcast(DOUBLES, (double) x[x2 + i]);
            DoubleVector d = DoubleVector.broadcast(DOUBLES, (double) x[x3 + i]);
            Vector<Double> w = fromArray(HALF, table, at).convertShape(F2D, DOUBLES, 0);
            a0 = a.fma(w, a0);
            b0 = b.fma(w, b0);
            c0 = c.fma(w, c0);
            d0 = d.fma(w, d0);
            w = fromArray(HALF, table, at + WIDE_LANES).convertShape(F2D, DOUBLES, 0);
            a1 = a.fma(w, a1);
            b1 = b.fma(w, b1);
            c1 = c.fma(w, c1);
            d1 = d.fma(w, d1);
            w = fromArray(HALF, table, at + 2 * WIDE_LANES).convertShape(F2D, DOUBLES, 0);
            a2 = a.fma(w, a2);
            b2 = b.fma(w, b2);
            c2 = c.fma(w, c2);
            d2 = d.fma(w, d2);
            w = fromArray(HALF, table, at + 3 * WIDE_LANES).convertShape(F2D, DOUBLES, 0);
            a3 = a.fma(w, a3);
            b3 = b.fma(w, b3);
            c3 = c.fma(w, c3);
            d3 = d.fma(w, d3);
            w = fromArray(HALF, table, at + 4 * WIDE_LANES).convertShape(F2D, DOUBLES, 0);
            a4 = a.fma(w, a4);
            b4 = b.fma(w, b4);
            c4 = c.fma(w, c4);
            d4 = d.fma(w, d4);
        }
        int stride = out.length / BLOCK_ROWS, a = r * stride + p, b = a + stride, c = b + stride, d = c + stride;
        DOUBLE_VECTOR.cast(a0).intoArray(out, a);
        DOUBLE_VECTOR.cast(b0).intoArray(out, b);
        DOUBLE_VECTOR.cast(c0).intoArray(out, c);
        DOUBLE_VECTOR.cast(d0).intoArray(out, d);
        DOUBLE_VECTOR.cast(a1).intoArray(out, a + WIDE_LANES);
        DOUBLE_VECTOR.cast(b1).intoArray(out, b + WIDE_LANES);
        DOUBLE_VECTOR.cast(c1).intoArray(out, c + WIDE_LANES);
        DOUBLE_VECTOR.cast(d1).intoArray(out, d + WIDE_LANES);
        DOUBLE_VECTOR.cast(a2).intoArray(out, a + 2 * WIDE_LANES);
        DOUBLE_VECTOR.cast(b2).intoArray(out, b + 2 * WIDE_LANES);
        DOUBLE_VECTOR.cast(c2).intoArray(out, c + 2 * WIDE_LANES);
        DOUBLE_VECTOR.cast(d2).intoArray(out, d + 2 * WIDE_LANES);
        DOUBLE_VECTOR.cast(a3).intoArray(out, a + 3 * WIDE_LANES);
        DOUBLE_VECTOR.cast(b3).intoArray(out, b + 3 * WIDE_LANES);
        DOUBLE_VECTOR.cast(c3).intoArray(out, c + 3 * WIDE_LANES);
        DOUBLE_VECTOR.cast(d3).intoArray(out, d + 3 * WIDE_LANES);
        DOUBLE_VECTOR.cast(a4).intoArray(out, a + 4 * WIDE_LANES);
        DOUBLE_VECTOR.cast(b4).intoArray(out, b + 4 * WIDE_LANES);
        DOUBLE_VECTOR.cast(c4).intoArray(out, c + 4 * WIDE_LANES);
        DOUBLE_VECTOR.cast(d4).intoArray(out, d + 4 * WIDE_LANES);
    }

    private static void twoVectors(
            float[] x, int[] rows, int r, int length, float[] table, int planes, int p, double[] out) {
        if (length == 0) {
            return;
        }

        int x0 = rows[r], x1 = rows[r + 1], x2 = rows[r + 2], x3 = rows[r + 3];
        DoubleVector a0 = DoubleVector.zero(DOUBLES), b0 = a0, c0 = a0, d0 = a0, a1 = a0, b1 = a0, c1 = a0, d1 = a0;
        for (int i = 0, at = p; i < length; i++, at += planes) {
            DoubleVector a = (DoubleVector) broadcast(HALF, x[x0 + i]).convertShape(F2D, DOUBLES, 0);
            DoubleVector b = (DoubleVector) broadcast(HALF, x[x1 + i]).convertShape(F2D, DOUBLES, 0);
            DoubleVector c = (DoubleVector) broadcast(HALF, x[x2 + i]).convertShape(F2D, DOUBLES, 0);
            DoubleVector d = (DoubleVector) broadcast(HALF, x[x3 + i]).convertShape(F2D, DOUBLES, 0);
            Vector<Double> w = fromArray(HALF, table, at).convertShape(F2D, DOUBLES, 0);
            a0 = a.fma(w, a0);
            b0 = b.fma(w, b0);
            c0 = c.fma(w, c0);
            d0 = d.fma(w, d0);
            w = fromArray(HALF, table, at + WIDE_LANES).convertShape(F2D, DOUBLES, 0);
            a1 = a.fma(w, a1);
            b1 = b.fma(w, b1);
            c1 = c.fma(w, c1);
            d1 = d.fma(w, d1);
        }
        int stride = out.length / BLOCK_ROWS, a = r * stride + p, b = a + stride, c = b + stride, d = c + stride;
        DOUBLE_VECTOR.cast(a0).intoArray(out, a);
        DOUBLE_VECTOR.cast(b0).intoArray(out, b);
        DOUBLE_VECTOR.cast(c0).intoArray(out, c);
        DOUBLE_VECTOR.cast(d0).intoArray(out, d);
        DOUBLE_VECTOR.cast(a1).intoArray(out, a + WIDE_LANES);
        DOUBLE_VECTOR.cast(b1).intoArray(out, b + WIDE_LANES);
        DOUBLE_VECTOR.cast(c1).intoArray(out, c + WIDE_LANES);
        DOUBLE_VECTOR.cast(d1).intoArray(out, d + WIDE_LANES);
    }

    @Override
    public float absDot(float[] x, int[] rows, int from, int to, int length, float[] y, int yOffset) {
        int whole = length & -LANES;
        float sum = absDotOfWhole(x, rows, from, to, whole, y, yOffset);
        return whole == length ? sum : sum + absDotFrom(whole, x, rows, from, to, length, y, yOffset);
    }

    /** Takes each column's largest absolute value among the rows. They are compared as bits, which is cheaper, and keeps a NaN. */
    private static float absDotOfWhole(float[] x, int[] rows, int from, int to, int length, float[] y, int yOffset) {
        if (length == 0) {
            return 0;
        }
        int last = to - 1, x0 = rows[from], x1 = rows[min(from + 1, last)], x2 = rows[min(from + 2, last)];
        int x3 = rows[min(from + 3, last)], x4 = rows[min(from + 4, last)], x5 = rows[min(from + 5, last)];
        int x6 = rows[min(from + 6, last)], x7 = rows[last];
        FloatVector sum = zero(FLOATS);
        for (int i = 0; i < length; i += LANES) {
            IntVector a = FLOAT_VECTOR.cast(fromArray(FLOATS, x, x0 + i)).abs().reinterpretAsInts();
            IntVector b = FLOAT_VECTOR.cast(fromArray(FLOATS, x, x1 + i)).abs().reinterpretAsInts();
            IntVector c = FLOAT_VECTOR.cast(fromArray(FLOATS, x, x2 + i)).abs().reinterpretAsInts();
            IntVector d = FLOAT_VECTOR.cast(fromArray(FLOATS, x, x3 + i)).abs().reinterpretAsInts();
            IntVector e = FLOAT_VECTOR.cast(fromArray(FLOATS, x, x4 + i)).abs().reinterpretAsInts();
            IntVector f = FLOAT_VECTOR.cast(fromArray(FLOATS, x, x5 + i)).abs().reinterpretAsInts();
            IntVector g = FLOAT_VECTOR.cast(fromArray(FLOATS, x, x6 + i)).abs().reinterpretAsInts();
            IntVector h = FLOAT_VECTOR.cast(fromArray(FLOATS, x, x7 + i)).abs().reinterpretAsInts();
            IntVector size = a.max(b).max(c.max(d)).max(e.max(f).max(g.max(h)));
            sum = FLOAT_VECTOR
                    .cast(fromArray(FLOATS, y, yOffset + i))
                    .abs()
                    .mul(size.reinterpretAsFloats())
                    .add(sum);
        }
        return FLOAT_VECTOR.cast(sum).reduceLanes(ADD);
    }

    /** Five planes share each load of the row; if there are fewer, the last is repeated. Five sums would not hide the latency of fusing. */
    @Override
    public void oneRow(
            float[] x,
            int xOffset,
            int length,
            float[] w,
            int wOffset,
            int stride,
            int planes,
            float[] bias,
            float[] lanes,
            float[] out) {
        int last = wOffset + (planes - 1) * stride;
        for (int p = 0; p < planes; p += SHARING_PLANES) {
            int w0 = wOffset + p * stride, w1 = min(last, w0 + stride), w2 = min(last, w1 + stride);
            int w3 = min(last, w2 + stride), w4 = min(last, w3 + stride);
            FloatVector a = zero(FLOATS), b = a, c = a, d = a, e = a;
            for (int i = 0; i < length; i += LANES) {
                FloatVector row = FLOAT_VECTOR.cast(fromArray(FLOATS, x, xOffset + i));
                a = row.mul(fromArray(FLOATS, w, w0 + i)).add(a);
                b = row.mul(fromArray(FLOATS, w, w1 + i)).add(b);
                c = row.mul(fromArray(FLOATS, w, w2 + i)).add(c);
                d = row.mul(fromArray(FLOATS, w, w3 + i)).add(d);
                e = row.mul(fromArray(FLOATS, w, w4 + i)).add(e);
            }
            FLOAT_VECTOR.cast(a).intoArray(lanes, 0);
            FLOAT_VECTOR.cast(b).intoArray(lanes, LANES);
            FLOAT_VECTOR.cast(c).intoArray(lanes, 2 * LANES);
            FLOAT_VECTOR.cast(d).intoArray(lanes, 3 * LANES);
            FLOAT_VECTOR.cast(e).intoArray(lanes, 4 * LANES);
            for (int k = 0; k < min(SHARING_PLANES, planes - p); k++) {
                out[p + k] = Lanes.sum(lanes, k * LANES) + bias[p + k];
            }
        }
    }

    /** Each lane keeps its own two highest keys. The second of all is then the highest that is left once the first is replaced by its runner-up. */
    @Override
    long topTwo(float[] scores, int offset, int count, int mask) {
        if (count == 0) {
            return 0;
        }
        IntVector tops = IntVector.broadcast(INTS, Integer.MIN_VALUE), seconds = tops;
        IntVector places = INT_VECTOR.cast(IntVector.fromArray(INTS, PLACES, 0));
        for (int i = 0; i < count; i += LANES) {
            IntVector bits = INT_VECTOR.cast(
                    FLOAT_VECTOR.cast(fromArray(FLOATS, scores, offset + i)).reinterpretAsInts());
            IntVector place = places.add(i);
            IntVector ceiling = place.sub(count)
                    .lanewise(ASHR, 31)
                    .lanewise(XOR, Integer.MIN_VALUE); // the lowest int past the last score
            IntVector keys = bits.lanewise(ASHR, 31)
                    .lanewise(LSHR, 1)
                    .lanewise(XOR, bits)
                    .and(~mask)
                    .or(place)
                    .min(ceiling);
            seconds = keys.min(tops).max(seconds);
            tops = keys.max(tops);
        }
        int top = INT_VECTOR.cast(tops).reduceLanes(MAX);
        int second = INT_VECTOR
                .cast(tops)
                .blend(INT_VECTOR.cast(seconds), INT_VECTOR.cast(tops).eq(top))
                .reduceLanes(MAX);
        return ((long) top << 32) | Integer.toUnsignedLong(second);
    }

    /** The planes lie across the lanes. A product of two floats is exact in double, so fusing changes no bit. */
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
        int p = 0;
        for (; p < planes - 2 * WIDE_LANES; p += 5 * WIDE_LANES) {
            DoubleVector a = DoubleVector.zero(DOUBLES), b = a, c = a, d = a, e = a;
            for (int i = 0; i < count; i++) {
                DoubleVector value = DoubleVector.broadcast(DOUBLES, (double) values[valueOffset + i]);
                int at = columns[columnOffset + i] * planes + p;
                a = value.fma(fromArray(HALF, table, at).convertShape(F2D, DOUBLES, 0), a);
                b = value.fma(fromArray(HALF, table, at + WIDE_LANES).convertShape(F2D, DOUBLES, 0), b);
                c = value.fma(fromArray(HALF, table, at + 2 * WIDE_LANES).convertShape(F2D, DOUBLES, 0), c);
                d = value.fma(fromArray(HALF, table, at + 3 * WIDE_LANES).convertShape(F2D, DOUBLES, 0), d);
                e = value.fma(fromArray(HALF, table, at + 4 * WIDE_LANES).convertShape(F2D, DOUBLES, 0), e);
            }
            DOUBLE_VECTOR.cast(a).intoArray(out, p);
            DOUBLE_VECTOR.cast(b).intoArray(out, p + WIDE_LANES);
            DOUBLE_VECTOR.cast(c).intoArray(out, p + 2 * WIDE_LANES);
            DOUBLE_VECTOR.cast(d).intoArray(out, p + 3 * WIDE_LANES);
            DOUBLE_VECTOR.cast(e).intoArray(out, p + 4 * WIDE_LANES);
        }
        if (p < planes) {
            DoubleVector a = DoubleVector.zero(DOUBLES), b = a;
            for (int i = 0; i < count; i++) {
                DoubleVector value = DoubleVector.broadcast(DOUBLES, (double) values[valueOffset + i]);
                int at = columns[columnOffset + i] * planes + p;
                a = value.fma(fromArray(HALF, table, at).convertShape(F2D, DOUBLES, 0), a);
                b = value.fma(fromArray(HALF, table, at + WIDE_LANES).convertShape(F2D, DOUBLES, 0), b);
            }
            DOUBLE_VECTOR.cast(a).intoArray(out, p);
            DOUBLE_VECTOR.cast(b).intoArray(out, p + WIDE_LANES);
        }
    }
}
