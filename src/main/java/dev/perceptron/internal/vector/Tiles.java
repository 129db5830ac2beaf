package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.BlockRoutines.CHUNK_STRIDE;
import static dev.perceptron.internal.vector.Lanes.DOUBLES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_LANES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_VECTOR;
import static dev.perceptron.internal.vector.Lanes.FLOATS;
import static dev.perceptron.internal.vector.Lanes.FLOAT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.HALF;
import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Lanes.MANY_REGISTERS;
import static dev.perceptron.internal.vector.Panels.DOUBLE_LINE;
import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;
import static dev.perceptron.internal.vector.Routines.LINE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.F2D;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;

/**
 * The register-blocked loops behind {@link VectorBlockRoutines#tile}: a wide and a narrow shape, each in float and in
 * double. Each multiplies a few rows of a block, from {@code r} on, with a few vectors of planes, from {@code p} on. It
 * keeps at least eight sums in registers, which hides the latency of a fused multiply-add.
 *
 * <p>Each shape is a separate method, too long to be inlined, because inside an outer loop C2 would spill the inner
 * loop's variables. The early return for {@code length == 0} keeps the warm-up's many empty calls out of the loop's
 * profile. The sums that a CPU with 16 registers does not use are null: C2 would keep any vector there alive for
 * deoptimisation, and spill a sum that is in use, which halves the speed.
 */
@SuppressWarnings("NullAway") // the null sums are read only if MANY_REGISTERS
final class Tiles {
    private Tiles() {}

    /**
     * Four rows against five vectors of planes, or against two where the CPU has only 16 registers. Two vectors leave
     * too little arithmetic to hide the rows' address calculations, so they take two columns in each iteration.
     */
    static void fourRows(float[] x, int[] rows, int r, int length, Table table, int p, float[] out) {
        if (length == 0) {
            return;
        }
        float[] weights = table.values(), bias = table.bias();
        Panels layout = table.layout();
        int x0 = rows[r], x1 = rows[r + 1], x2 = rows[r + 2], x3 = rows[r + 3];
        int w0 = layout.start(p), w1 = MANY_REGISTERS ? layout.start(p + LANES) : w0 + LANES;
        int w2 = layout.start(p + 2 * LANES), w3 = layout.start(p + 3 * LANES), w4 = layout.start(p + 4 * LANES);
        FloatVector a0 = fromArray(FLOATS, bias, p), b0 = a0, c0 = a0, d0 = a0;
        FloatVector a1 = fromArray(FLOATS, bias, p + LANES), b1 = a1, c1 = a1, d1 = a1;
        FloatVector a2 = MANY_REGISTERS ? fromArray(FLOATS, bias, p + 2 * LANES) : null, b2 = a2, c2 = a2, d2 = a2;
        FloatVector a3 = MANY_REGISTERS ? fromArray(FLOATS, bias, p + 3 * LANES) : null, b3 = a3, c3 = a3, d3 = a3;
        FloatVector a4 = MANY_REGISTERS ? fromArray(FLOATS, bias, p + 4 * LANES) : null, b4 = a4, c4 = a4, d4 = a4;
        FloatVector a, b, c, d, w;
        int paired = MANY_REGISTERS ? 0 : length & -2;
        for (int i = 0; i < paired; i += 2) {
            a = broadcast(FLOATS, x[x0 + i]);
            b = broadcast(FLOATS, x[x1 + i]);
            c = broadcast(FLOATS, x[x2 + i]);
            d = broadcast(FLOATS, x[x3 + i]);
            w = fromArray(FLOATS, weights, w0 + i * LINE);
            a0 = a.fma(w, a0);
            b0 = b.fma(w, b0);
            c0 = c.fma(w, c0);
            d0 = d.fma(w, d0);
            w = fromArray(FLOATS, weights, w0 + i * LINE + LANES);
            a1 = a.fma(w, a1);
            b1 = b.fma(w, b1);
            c1 = c.fma(w, c1);
            d1 = d.fma(w, d1);
            a = broadcast(FLOATS, x[x0 + i + 1]);
            b = broadcast(FLOATS, x[x1 + i + 1]);
            c = broadcast(FLOATS, x[x2 + i + 1]);
            d = broadcast(FLOATS, x[x3 + i + 1]);
            w = fromArray(FLOATS, weights, w0 + (i + 1) * LINE);
            a0 = a.fma(w, a0);
            b0 = b.fma(w, b0);
            c0 = c.fma(w, c0);
            d0 = d.fma(w, d0);
            w = fromArray(FLOATS, weights, w0 + (i + 1) * LINE + LANES);
            a1 = a.fma(w, a1);
            b1 = b.fma(w, b1);
            c1 = c.fma(w, c1);
            d1 = d.fma(w, d1);
        }
        for (int i = paired; i < length; i++) {
            a = broadcast(FLOATS, x[x0 + i]);
            b = broadcast(FLOATS, x[x1 + i]);
            c = broadcast(FLOATS, x[x2 + i]);
            d = broadcast(FLOATS, x[x3 + i]);
            w = fromArray(FLOATS, weights, w0 + i * LINE);
            a0 = a.fma(w, a0);
            b0 = b.fma(w, b0);
            c0 = c.fma(w, c0);
            d0 = d.fma(w, d0);
            w = fromArray(FLOATS, weights, w1 + i * LINE);
            a1 = a.fma(w, a1);
            b1 = b.fma(w, b1);
            c1 = c.fma(w, c1);
            d1 = d.fma(w, d1);
            if (MANY_REGISTERS) {
                w = fromArray(FLOATS, weights, w2 + i * LINE);
                a2 = a.fma(w, a2);
                b2 = b.fma(w, b2);
                c2 = c.fma(w, c2);
                d2 = d.fma(w, d2);
                w = fromArray(FLOATS, weights, w3 + i * LINE);
                a3 = a.fma(w, a3);
                b3 = b.fma(w, b3);
                c3 = c.fma(w, c3);
                d3 = d.fma(w, d3);
                w = fromArray(FLOATS, weights, w4 + i * LINE);
                a4 = a.fma(w, a4);
                b4 = b.fma(w, b4);
                c4 = c.fma(w, c4);
                d4 = d.fma(w, d4);
            }
        }
        int stride = out.length / rows.length;
        int oa = r * stride + p, ob = oa + stride, oc = ob + stride, od = oc + stride;
        FLOAT_VECTOR.cast(a0).intoArray(out, oa);
        FLOAT_VECTOR.cast(b0).intoArray(out, ob);
        FLOAT_VECTOR.cast(c0).intoArray(out, oc);
        FLOAT_VECTOR.cast(d0).intoArray(out, od);
        FLOAT_VECTOR.cast(a1).intoArray(out, oa + LANES);
        FLOAT_VECTOR.cast(b1).intoArray(out, ob + LANES);
        FLOAT_VECTOR.cast(c1).intoArray(out, oc + LANES);
        FLOAT_VECTOR.cast(d1).intoArray(out, od + LANES);
        if (MANY_REGISTERS) {
            FLOAT_VECTOR.cast(a2).intoArray(out, oa + 2 * LANES);
            FLOAT_VECTOR.cast(b2).intoArray(out, ob + 2 * LANES);
            FLOAT_VECTOR.cast(c2).intoArray(out, oc + 2 * LANES);
            FLOAT_VECTOR.cast(d2).intoArray(out, od + 2 * LANES);
            FLOAT_VECTOR.cast(a3).intoArray(out, oa + 3 * LANES);
            FLOAT_VECTOR.cast(b3).intoArray(out, ob + 3 * LANES);
            FLOAT_VECTOR.cast(c3).intoArray(out, oc + 3 * LANES);
            FLOAT_VECTOR.cast(d3).intoArray(out, od + 3 * LANES);
            FLOAT_VECTOR.cast(a4).intoArray(out, oa + 4 * LANES);
            FLOAT_VECTOR.cast(b4).intoArray(out, ob + 4 * LANES);
            FLOAT_VECTOR.cast(c4).intoArray(out, oc + 4 * LANES);
            FLOAT_VECTOR.cast(d4).intoArray(out, od + 4 * LANES);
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
        for (int i = 0, w0 = table.layout().start(p); i < length; i++) {
            FloatVector w = fromArray(FLOATS, weights, w0 + i * LINE);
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

    /**
     * Like the float form, but continues the sums in {@code out} with {@code length} columns from {@code column} on.
     * The rows lie in {@code x}, {@code CHUNK_STRIDE} apart.
     */
    static void fourRows(
            double[] x, int r, int column, int length, double[] weights, Panels layout, int p, double[] out) {
        if (length == 0) {
            return;
        }
        int first = column * DOUBLE_LINE, x0 = r * CHUNK_STRIDE;
        int w0 = first + layout.start(p),
                w1 = MANY_REGISTERS ? first + layout.start(p + DOUBLE_LANES) : w0 + DOUBLE_LANES;
        int w2 = first + layout.start(p + 2 * DOUBLE_LANES),
                w3 = first + layout.start(p + 3 * DOUBLE_LANES),
                w4 = first + layout.start(p + 4 * DOUBLE_LANES);
        int stride = out.length / BLOCK_ROWS;
        int oa = r * stride + p, ob = oa + stride, oc = ob + stride, od = oc + stride;
        DoubleVector a0 = DoubleVector.fromArray(DOUBLES, out, oa),
                b0 = DoubleVector.fromArray(DOUBLES, out, ob),
                c0 = DoubleVector.fromArray(DOUBLES, out, oc),
                d0 = DoubleVector.fromArray(DOUBLES, out, od);
        DoubleVector a1 = DoubleVector.fromArray(DOUBLES, out, oa + DOUBLE_LANES),
                b1 = DoubleVector.fromArray(DOUBLES, out, ob + DOUBLE_LANES),
                c1 = DoubleVector.fromArray(DOUBLES, out, oc + DOUBLE_LANES),
                d1 = DoubleVector.fromArray(DOUBLES, out, od + DOUBLE_LANES);
        DoubleVector a2 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, oa + 2 * DOUBLE_LANES) : null,
                b2 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, ob + 2 * DOUBLE_LANES) : null,
                c2 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, oc + 2 * DOUBLE_LANES) : null,
                d2 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, od + 2 * DOUBLE_LANES) : null;
        DoubleVector a3 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, oa + 3 * DOUBLE_LANES) : null,
                b3 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, ob + 3 * DOUBLE_LANES) : null,
                c3 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, oc + 3 * DOUBLE_LANES) : null,
                d3 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, od + 3 * DOUBLE_LANES) : null;
        DoubleVector a4 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, oa + 4 * DOUBLE_LANES) : null,
                b4 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, ob + 4 * DOUBLE_LANES) : null,
                c4 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, oc + 4 * DOUBLE_LANES) : null,
                d4 = MANY_REGISTERS ? DoubleVector.fromArray(DOUBLES, out, od + 4 * DOUBLE_LANES) : null;
        for (int i = 0; i < length; i += MANY_REGISTERS ? 1 : 2) {
            DoubleVector a = DoubleVector.broadcast(DOUBLES, x[x0 + i]);
            DoubleVector b = DoubleVector.broadcast(DOUBLES, x[x0 + i + CHUNK_STRIDE]);
            DoubleVector c = DoubleVector.broadcast(DOUBLES, x[x0 + i + 2 * CHUNK_STRIDE]);
            DoubleVector d = DoubleVector.broadcast(DOUBLES, x[x0 + i + 3 * CHUNK_STRIDE]);
            DoubleVector w = DoubleVector.fromArray(DOUBLES, weights, w0 + i * DOUBLE_LINE);
            a0 = a.fma(w, a0);
            b0 = b.fma(w, b0);
            c0 = c.fma(w, c0);
            d0 = d.fma(w, d0);
            w = DoubleVector.fromArray(DOUBLES, weights, w1 + i * DOUBLE_LINE);
            a1 = a.fma(w, a1);
            b1 = b.fma(w, b1);
            c1 = c.fma(w, c1);
            d1 = d.fma(w, d1);
            if (MANY_REGISTERS) {
                w = DoubleVector.fromArray(DOUBLES, weights, w2 + i * DOUBLE_LINE);
                a2 = a.fma(w, a2);
                b2 = b.fma(w, b2);
                c2 = c.fma(w, c2);
                d2 = d.fma(w, d2);
                w = DoubleVector.fromArray(DOUBLES, weights, w3 + i * DOUBLE_LINE);
                a3 = a.fma(w, a3);
                b3 = b.fma(w, b3);
                c3 = c.fma(w, c3);
                d3 = d.fma(w, d3);
                w = DoubleVector.fromArray(DOUBLES, weights, w4 + i * DOUBLE_LINE);
                a4 = a.fma(w, a4);
                b4 = b.fma(w, b4);
                c4 = c.fma(w, c4);
                d4 = d.fma(w, d4);
            } else if (i + 1 == length) {
                // This exit also keeps C2 from loading both columns at once, which would spill.
                break;
            } else {
                a = DoubleVector.broadcast(DOUBLES, x[x0 + i + 1]);
                b = DoubleVector.broadcast(DOUBLES, x[x0 + i + 1 + CHUNK_STRIDE]);
                c = DoubleVector.broadcast(DOUBLES, x[x0 + i + 1 + 2 * CHUNK_STRIDE]);
                d = DoubleVector.broadcast(DOUBLES, x[x0 + i + 1 + 3 * CHUNK_STRIDE]);
                w = DoubleVector.fromArray(DOUBLES, weights, w0 + i * DOUBLE_LINE + DOUBLE_LINE);
                a0 = a.fma(w, a0);
                b0 = b.fma(w, b0);
                c0 = c.fma(w, c0);
                d0 = d.fma(w, d0);
                w = DoubleVector.fromArray(DOUBLES, weights, w1 + i * DOUBLE_LINE + DOUBLE_LINE);
                a1 = a.fma(w, a1);
                b1 = b.fma(w, b1);
                c1 = c.fma(w, c1);
                d1 = d.fma(w, d1);
            }
        }
        DOUBLE_VECTOR.cast(a0).intoArray(out, oa);
        DOUBLE_VECTOR.cast(b0).intoArray(out, ob);
        DOUBLE_VECTOR.cast(c0).intoArray(out, oc);
        DOUBLE_VECTOR.cast(d0).intoArray(out, od);
        DOUBLE_VECTOR.cast(a1).intoArray(out, oa + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(b1).intoArray(out, ob + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(c1).intoArray(out, oc + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(d1).intoArray(out, od + DOUBLE_LANES);
        if (MANY_REGISTERS) {
            DOUBLE_VECTOR.cast(a2).intoArray(out, oa + 2 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(b2).intoArray(out, ob + 2 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(c2).intoArray(out, oc + 2 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(d2).intoArray(out, od + 2 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(a3).intoArray(out, oa + 3 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(b3).intoArray(out, ob + 3 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(c3).intoArray(out, oc + 3 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(d3).intoArray(out, od + 3 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(a4).intoArray(out, oa + 4 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(b4).intoArray(out, ob + 4 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(c4).intoArray(out, oc + 4 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(d4).intoArray(out, od + 4 * DOUBLE_LANES);
        }
    }

    /** Eight rows against one vector of planes, in double. */
    static void eightRows(double[] x, int column, int length, double[] weights, Panels layout, int p, double[] out) {
        if (length == 0) {
            return;
        }
        int stride = out.length / BLOCK_ROWS, w0 = layout.start(p) + column * DOUBLE_LINE;
        DoubleVector a = DoubleVector.fromArray(DOUBLES, out, p);
        DoubleVector b = DoubleVector.fromArray(DOUBLES, out, p + stride);
        DoubleVector c = DoubleVector.fromArray(DOUBLES, out, p + 2 * stride);
        DoubleVector d = DoubleVector.fromArray(DOUBLES, out, p + 3 * stride);
        DoubleVector e = DoubleVector.fromArray(DOUBLES, out, p + 4 * stride);
        DoubleVector f = DoubleVector.fromArray(DOUBLES, out, p + 5 * stride);
        DoubleVector g = DoubleVector.fromArray(DOUBLES, out, p + 6 * stride);
        DoubleVector h = DoubleVector.fromArray(DOUBLES, out, p + 7 * stride);
        for (int i = 0; i < length; i++) {
            DoubleVector w = DoubleVector.fromArray(DOUBLES, weights, w0 + i * DOUBLE_LINE);
            a = DoubleVector.broadcast(DOUBLES, x[i]).fma(w, a);
            b = DoubleVector.broadcast(DOUBLES, x[i + CHUNK_STRIDE]).fma(w, b);
            c = DoubleVector.broadcast(DOUBLES, x[i + 2 * CHUNK_STRIDE]).fma(w, c);
            d = DoubleVector.broadcast(DOUBLES, x[i + 3 * CHUNK_STRIDE]).fma(w, d);
            e = DoubleVector.broadcast(DOUBLES, x[i + 4 * CHUNK_STRIDE]).fma(w, e);
            f = DoubleVector.broadcast(DOUBLES, x[i + 5 * CHUNK_STRIDE]).fma(w, f);
            g = DoubleVector.broadcast(DOUBLES, x[i + 6 * CHUNK_STRIDE]).fma(w, g);
            h = DoubleVector.broadcast(DOUBLES, x[i + 7 * CHUNK_STRIDE]).fma(w, h);
        }
        DOUBLE_VECTOR.cast(a).intoArray(out, p);
        DOUBLE_VECTOR.cast(b).intoArray(out, p + stride);
        DOUBLE_VECTOR.cast(c).intoArray(out, p + 2 * stride);
        DOUBLE_VECTOR.cast(d).intoArray(out, p + 3 * stride);
        DOUBLE_VECTOR.cast(e).intoArray(out, p + 4 * stride);
        DOUBLE_VECTOR.cast(f).intoArray(out, p + 5 * stride);
        DOUBLE_VECTOR.cast(g).intoArray(out, p + 6 * stride);
        DOUBLE_VECTOR.cast(h).intoArray(out, p + 7 * stride);
    }

    /**
     * Converts {@code length} columns of a block, rounded up to whole vectors, to doubles. It reads all rows in step,
     * so that their cache misses overlap.
     */
    static void widen(float[] x, int[] rows, int column, int length, double[] out) {
        int x0 = rows[0] + column, x1 = rows[1] + column, x2 = rows[2] + column, x3 = rows[3] + column;
        int x4 = rows[4] + column, x5 = rows[5] + column, x6 = rows[6] + column, x7 = rows[7] + column;
        for (int i = 0; i < length; i += DOUBLE_LANES) {
            DOUBLE_VECTOR
                    .cast(fromArray(HALF, x, x0 + i).convertShape(F2D, DOUBLES, 0))
                    .intoArray(out, i);
            DOUBLE_VECTOR
                    .cast(fromArray(HALF, x, x1 + i).convertShape(F2D, DOUBLES, 0))
                    .intoArray(out, i + CHUNK_STRIDE);
            DOUBLE_VECTOR
                    .cast(fromArray(HALF, x, x2 + i).convertShape(F2D, DOUBLES, 0))
                    .intoArray(out, i + 2 * CHUNK_STRIDE);
            DOUBLE_VECTOR
                    .cast(fromArray(HALF, x, x3 + i).convertShape(F2D, DOUBLES, 0))
                    .intoArray(out, i + 3 * CHUNK_STRIDE);
            DOUBLE_VECTOR
                    .cast(fromArray(HALF, x, x4 + i).convertShape(F2D, DOUBLES, 0))
                    .intoArray(out, i + 4 * CHUNK_STRIDE);
            DOUBLE_VECTOR
                    .cast(fromArray(HALF, x, x5 + i).convertShape(F2D, DOUBLES, 0))
                    .intoArray(out, i + 5 * CHUNK_STRIDE);
            DOUBLE_VECTOR
                    .cast(fromArray(HALF, x, x6 + i).convertShape(F2D, DOUBLES, 0))
                    .intoArray(out, i + 6 * CHUNK_STRIDE);
            DOUBLE_VECTOR
                    .cast(fromArray(HALF, x, x7 + i).convertShape(F2D, DOUBLES, 0))
                    .intoArray(out, i + 7 * CHUNK_STRIDE);
        }
    }
}
