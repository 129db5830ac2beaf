package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.DOUBLES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_LANES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_VECTOR;
import static dev.perceptron.internal.vector.Lanes.FLOATS;
import static dev.perceptron.internal.vector.Lanes.FLOAT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.HALF;
import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Lanes.MANY_REGISTERS;
import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.F2D;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.Vector;

/**
 * The register-blocked loops behind {@link VectorBlockRoutines#tile}, one for each shape of tile. Each multiplies a few
 * rows of a block, from {@code r} on, with a few vectors of planes, from {@code p} on. It keeps at least eight sums in
 * registers, which hides the latency of a fused multiply-add.
 *
 * <p>Each shape is a separate method, too long to be inlined, because inside an outer loop C2 would spill the inner
 * loop's variables. The early return for {@code length == 0} keeps the warm-up's many empty calls out of the loop's
 * profile.
 */
final class Tiles {
    private Tiles() {}

    /** Four rows against five vectors of planes, or against two where the CPU has only 16 registers. */
    static void fourRows(float[] x, int[] rows, int r, int length, Table table, int p, float[] out) {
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

        for (int i = 0, pos = p, planes = table.planes(); i < length; i++, pos += planes) {
            FloatVector a = broadcast(FLOATS, x[x0 + i]), b = broadcast(FLOATS, x[x1 + i]);
            FloatVector c = broadcast(FLOATS, x[x2 + i]), d = broadcast(FLOATS, x[x3 + i]);
            FloatVector w = fromArray(FLOATS, weights, pos);
            a0 = a.fma(w, a0);
            b0 = b.fma(w, b0);
            c0 = c.fma(w, c0);
            d0 = d.fma(w, d0);
            w = fromArray(FLOATS, weights, pos + LANES);
            a1 = a.fma(w, a1);
            b1 = b.fma(w, b1);
            c1 = c.fma(w, c1);
            d1 = d.fma(w, d1);
            if (MANY_REGISTERS) {
                w = fromArray(FLOATS, weights, pos + 2 * LANES);
                a2 = a.fma(w, a2);
                b2 = b.fma(w, b2);
                c2 = c.fma(w, c2);
                d2 = d.fma(w, d2);
                w = fromArray(FLOATS, weights, pos + 3 * LANES);
                a3 = a.fma(w, a3);
                b3 = b.fma(w, b3);
                c3 = c.fma(w, c3);
                d3 = d.fma(w, d3);
                w = fromArray(FLOATS, weights, pos + 4 * LANES);
                a4 = a.fma(w, a4);
                b4 = b.fma(w, b4);
                c4 = c.fma(w, c4);
                d4 = d.fma(w, d4);
            }
        }
        int stride = out.length / rows.length, a = r * stride + p, b = a + stride, c = b + stride, d = c + stride;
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

    /** Eight rows against one vector of planes. */
    static void eightRows(float[] x, int[] rows, int r, int length, Table table, int p, float[] out) {
        if (length == 0) {
            return;
        }
        float[] weights = table.values(), bias = table.bias();
        int x0 = rows[r], x1 = rows[r + 1], x2 = rows[r + 2], x3 = rows[r + 3];
        int x4 = rows[r + 4], x5 = rows[r + 5], x6 = rows[r + 6], x7 = rows[r + 7];
        FloatVector a = fromArray(FLOATS, bias, p), b = a, c = a, d = a, e = a, f = a, g = a, h = a;
        for (int i = 0, pos = p, planes = table.planes(); i < length; i++, pos += planes) {
            FloatVector w = fromArray(FLOATS, weights, pos);
            a = broadcast(FLOATS, x[x0 + i]).fma(w, a);
            b = broadcast(FLOATS, x[x1 + i]).fma(w, b);
            c = broadcast(FLOATS, x[x2 + i]).fma(w, c);
            d = broadcast(FLOATS, x[x3 + i]).fma(w, d);
            e = broadcast(FLOATS, x[x4 + i]).fma(w, e);
            f = broadcast(FLOATS, x[x5 + i]).fma(w, f);
            g = broadcast(FLOATS, x[x6 + i]).fma(w, g);
            h = broadcast(FLOATS, x[x7 + i]).fma(w, h);
        }
        int stride = out.length / rows.length, pos = r * stride + p;
        FLOAT_VECTOR.cast(a).intoArray(out, pos);
        FLOAT_VECTOR.cast(b).intoArray(out, pos + stride);
        FLOAT_VECTOR.cast(c).intoArray(out, pos + 2 * stride);
        FLOAT_VECTOR.cast(d).intoArray(out, pos + 3 * stride);
        FLOAT_VECTOR.cast(e).intoArray(out, pos + 4 * stride);
        FLOAT_VECTOR.cast(f).intoArray(out, pos + 5 * stride);
        FLOAT_VECTOR.cast(g).intoArray(out, pos + 6 * stride);
        FLOAT_VECTOR.cast(h).intoArray(out, pos + 7 * stride);
    }

    /** Eight rows against one vector of planes, in double. */
    static void oneVector(float[] x, int[] rows, int length, float[] table, int planes, int p, double[] out) {
        if (length == 0) {
            return;
        }
        int x0 = rows[0], x1 = rows[1], x2 = rows[2], x3 = rows[3];
        int x4 = rows[4], x5 = rows[5], x6 = rows[6], x7 = rows[7];
        DoubleVector a = DoubleVector.zero(DOUBLES), b = a, c = a, d = a, e = a, f = a, g = a, h = a;
        for (int i = 0, pos = p; i < length; i++, pos += planes) {
            Vector<Double> w = fromArray(HALF, table, pos).convertShape(F2D, DOUBLES, 0);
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

    /** Four rows against five vectors of planes, in double. */
    static void fiveVectors(float[] x, int[] rows, int r, int length, float[] table, int planes, int p, double[] out) {
        if (length == 0) {
            return;
        }

        int x0 = rows[r], x1 = rows[r + 1], x2 = rows[r + 2], x3 = rows[r + 3];
        DoubleVector a0 = DoubleVector.zero(DOUBLES), b0 = a0, c0 = a0, d0 = a0, a1 = a0, b1 = a0, c1 = a0, d1 = a0;
        DoubleVector a2 = a0, b2 = a0, c2 = a0, d2 = a0, a3 = a0, b3 = a0, c3 = a0, d3 = a0;
        DoubleVector a4 = a0, b4 = a0, c4 = a0, d4 = a0;
        for (int i = 0, pos = p; i < length; i++, pos += planes) {
            DoubleVector a = DoubleVector.broadcast(DOUBLES, (double) x[x0 + i]);
            DoubleVector b = DoubleVector.broadcast(DOUBLES, (double) x[x1 + i]);
            DoubleVector c = DoubleVector.broadcast(DOUBLES, (double) x[x2 + i]);
            DoubleVector d = DoubleVector.broadcast(DOUBLES, (double) x[x3 + i]);
            Vector<Double> w = fromArray(HALF, table, pos).convertShape(F2D, DOUBLES, 0);
            a0 = a.fma(w, a0);
            b0 = b.fma(w, b0);
            c0 = c.fma(w, c0);
            d0 = d.fma(w, d0);
            w = fromArray(HALF, table, pos + DOUBLE_LANES).convertShape(F2D, DOUBLES, 0);
            a1 = a.fma(w, a1);
            b1 = b.fma(w, b1);
            c1 = c.fma(w, c1);
            d1 = d.fma(w, d1);
            w = fromArray(HALF, table, pos + 2 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0);
            a2 = a.fma(w, a2);
            b2 = b.fma(w, b2);
            c2 = c.fma(w, c2);
            d2 = d.fma(w, d2);
            w = fromArray(HALF, table, pos + 3 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0);
            a3 = a.fma(w, a3);
            b3 = b.fma(w, b3);
            c3 = c.fma(w, c3);
            d3 = d.fma(w, d3);
            w = fromArray(HALF, table, pos + 4 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0);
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
        DOUBLE_VECTOR.cast(a1).intoArray(out, a + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(b1).intoArray(out, b + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(c1).intoArray(out, c + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(d1).intoArray(out, d + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(a2).intoArray(out, a + 2 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(b2).intoArray(out, b + 2 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(c2).intoArray(out, c + 2 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(d2).intoArray(out, d + 2 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(a3).intoArray(out, a + 3 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(b3).intoArray(out, b + 3 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(c3).intoArray(out, c + 3 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(d3).intoArray(out, d + 3 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(a4).intoArray(out, a + 4 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(b4).intoArray(out, b + 4 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(c4).intoArray(out, c + 4 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(d4).intoArray(out, d + 4 * DOUBLE_LANES);
    }

    /**
     * Four rows against two vectors of planes, in double. A value is converted to double after its broadcast, since the
     * scalar conversion has a false dependency on the previous contents of its target register.
     */
    static void twoVectors(float[] x, int[] rows, int r, int length, float[] table, int planes, int p, double[] out) {
        if (length == 0) {
            return;
        }

        int x0 = rows[r], x1 = rows[r + 1], x2 = rows[r + 2], x3 = rows[r + 3];
        DoubleVector a0 = DoubleVector.zero(DOUBLES), b0 = a0, c0 = a0, d0 = a0, a1 = a0, b1 = a0, c1 = a0, d1 = a0;
        for (int i = 0, pos = p; i < length; i++, pos += planes) {
            DoubleVector a = (DoubleVector) broadcast(HALF, x[x0 + i]).convertShape(F2D, DOUBLES, 0);
            DoubleVector b = (DoubleVector) broadcast(HALF, x[x1 + i]).convertShape(F2D, DOUBLES, 0);
            DoubleVector c = (DoubleVector) broadcast(HALF, x[x2 + i]).convertShape(F2D, DOUBLES, 0);
            DoubleVector d = (DoubleVector) broadcast(HALF, x[x3 + i]).convertShape(F2D, DOUBLES, 0);
            Vector<Double> w = fromArray(HALF, table, pos).convertShape(F2D, DOUBLES, 0);
            a0 = a.fma(w, a0);
            b0 = b.fma(w, b0);
            c0 = c.fma(w, c0);
            d0 = d.fma(w, d0);
            w = fromArray(HALF, table, pos + DOUBLE_LANES).convertShape(F2D, DOUBLES, 0);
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
        DOUBLE_VECTOR.cast(a1).intoArray(out, a + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(b1).intoArray(out, b + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(c1).intoArray(out, c + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(d1).intoArray(out, d + DOUBLE_LANES);
    }
}
