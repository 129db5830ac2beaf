package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.DOUBLES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_VECTOR;
import static dev.perceptron.internal.vector.Lanes.FLOATS;
import static dev.perceptron.internal.vector.Lanes.FLOAT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.HALF;
import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Lanes.MANY_REGISTERS;
import static dev.perceptron.internal.vector.Lanes.WIDE_LANES;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.zero;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.F2D;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;

/** Loads are the limit of a dot product, so each loop here keeps a tile of sums in registers, and uses a load many times. */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
final class VectorBlockRoutines extends BlockRoutines {
    static final BlockRoutines VECTOR = new VectorBlockRoutines();

    private static final int ROWS_AT_ONCE = MANY_REGISTERS ? 4 : 2;
    private static final int PARTIALS_PER_PLANE = Block.ROWS * LANES;

    @Override
    public void dots(Block block, int firstRow, float[] w, int wOffset, int stride, int planes, int at) {
        for (int p = 0; p < planes; ) {
            int count = planes - p > 2 ? Math.min(Block.PLANES, planes - p) : 1;
            for (int r = firstRow & -Block.SHARING; r < block.count; r += count > 1 ? ROWS_AT_ONCE : Block.SHARING) {
                if (count > 1) {
                    fivePlanes(block, r, w, wOffset + p * stride, stride, count);
                } else {
                    onePlane(block, r, w, wOffset + p * stride);
                }
            }
            sumLanes(block, firstRow, count, at + p * block.planeStep);
            p += count;
        }
    }

    /** The block's first row against all planes, five at a time. See {@link BlockRoutines#oneRow}. */
    @Override
    public void oneRow(Block block, float[] w, int wOffset, int stride, int planes, double[] bias, double[] out) {
        float[] x = block.values, partials = block.partials;
        int x0 = block.offsets[0], length = block.lengths[0], last = wOffset + (planes - 1) * stride;
        for (int p = 0; p < planes; p += Block.PLANES) {
            int w0 = wOffset + p * stride, w1 = Math.min(last, w0 + stride), w2 = Math.min(last, w1 + stride);
            int w3 = Math.min(last, w2 + stride), w4 = Math.min(last, w3 + stride);
            FloatVector zero = zero(FLOATS), a = zero, b = zero, c = zero, d = zero, e = zero;
            for (int i = 0; i < length; i += LANES) {
                FloatVector row = fromArray(FLOATS, x, x0 + i);
                a = row.fma(fromArray(FLOATS, w, w0 + i), a);
                b = row.fma(fromArray(FLOATS, w, w1 + i), b);
                c = row.fma(fromArray(FLOATS, w, w2 + i), c);
                d = row.fma(fromArray(FLOATS, w, w3 + i), d);
                e = row.fma(fromArray(FLOATS, w, w4 + i), e);
            }
            FLOAT_VECTOR.cast(a).intoArray(partials, 0);
            FLOAT_VECTOR.cast(b).intoArray(partials, LANES);
            FLOAT_VECTOR.cast(c).intoArray(partials, 2 * LANES);
            FLOAT_VECTOR.cast(d).intoArray(partials, 3 * LANES);
            FLOAT_VECTOR.cast(e).intoArray(partials, 4 * LANES);
            for (int k = 0; k < Math.min(Block.PLANES, planes - p); k++) {
                out[p + k] = Lanes.sum(partials, k * LANES) + bias[p + k];
            }
        }
    }

    /** Two or four rows against five planes; if there are fewer, the last is repeated. */
    static void fivePlanes(Block block, int row, float[] w, int w0, int stride, int planes) {
        if (row >= block.count) {
            return;
        }
        int length = block.lengths[row];

        float[] x = block.values;
        int x0 = block.offsets[row], x1 = block.offsets[row + 1];
        int x2 = block.offsets[row + ROWS_AT_ONCE - 2], x3 = block.offsets[row + ROWS_AT_ONCE - 1];
        int w1 = w0 + stride,
                w2 = w1 + stride,
                w3 = w0 + Math.min(3, planes - 1) * stride,
                w4 = w0 + (planes - 1) * stride;
        FloatVector zero = zero(FLOATS);
        FloatVector a0 = zero, a1 = zero, a2 = zero, a3 = zero, a4 = zero;
        FloatVector b0 = zero, b1 = zero, b2 = zero, b3 = zero, b4 = zero;
        FloatVector c0 = zero, c1 = zero, c2 = zero, c3 = zero, c4 = zero;
        FloatVector d0 = zero, d1 = zero, d2 = zero, d3 = zero, d4 = zero;
        for (int i = 0; i < length; i += LANES) {
            FloatVector p0 = fromArray(FLOATS, w, w0 + i);
            FloatVector p1 = fromArray(FLOATS, w, w1 + i);
            FloatVector p2 = fromArray(FLOATS, w, w2 + i);
            FloatVector p3 = fromArray(FLOATS, w, w3 + i);
            FloatVector p4 = fromArray(FLOATS, w, w4 + i);
            FloatVector a = fromArray(FLOATS, x, x0 + i);
            a0 = a.fma(p0, a0);
            a1 = a.fma(p1, a1);
            a2 = a.fma(p2, a2);
            a3 = a.fma(p3, a3);
            a4 = a.fma(p4, a4);
            FloatVector b = fromArray(FLOATS, x, x1 + i);
            b0 = b.fma(p0, b0);
            b1 = b.fma(p1, b1);
            b2 = b.fma(p2, b2);
            b3 = b.fma(p3, b3);
            b4 = b.fma(p4, b4);
            if (MANY_REGISTERS) {
                FloatVector c = fromArray(FLOATS, x, x2 + i);
                c0 = c.fma(p0, c0);
                c1 = c.fma(p1, c1);
                c2 = c.fma(p2, c2);
                c3 = c.fma(p3, c3);
                c4 = c.fma(p4, c4);
                FloatVector d = fromArray(FLOATS, x, x3 + i);
                d0 = d.fma(p0, d0);
                d1 = d.fma(p1, d1);
                d2 = d.fma(p2, d2);
                d3 = d.fma(p3, d3);
                d4 = d.fma(p4, d4);
            }
        }
        float[] out = block.partials;
        int at = row * LANES;
        FLOAT_VECTOR.cast(a0).intoArray(out, at);
        FLOAT_VECTOR.cast(a1).intoArray(out, at + PARTIALS_PER_PLANE);
        FLOAT_VECTOR.cast(a2).intoArray(out, at + 2 * PARTIALS_PER_PLANE);
        FLOAT_VECTOR.cast(a3).intoArray(out, at + 3 * PARTIALS_PER_PLANE);
        FLOAT_VECTOR.cast(a4).intoArray(out, at + 4 * PARTIALS_PER_PLANE);
        at += LANES;
        FLOAT_VECTOR.cast(b0).intoArray(out, at);
        FLOAT_VECTOR.cast(b1).intoArray(out, at + PARTIALS_PER_PLANE);
        FLOAT_VECTOR.cast(b2).intoArray(out, at + 2 * PARTIALS_PER_PLANE);
        FLOAT_VECTOR.cast(b3).intoArray(out, at + 3 * PARTIALS_PER_PLANE);
        FLOAT_VECTOR.cast(b4).intoArray(out, at + 4 * PARTIALS_PER_PLANE);
        if (MANY_REGISTERS) {
            at += LANES;
            FLOAT_VECTOR.cast(c0).intoArray(out, at);
            FLOAT_VECTOR.cast(c1).intoArray(out, at + PARTIALS_PER_PLANE);
            FLOAT_VECTOR.cast(c2).intoArray(out, at + 2 * PARTIALS_PER_PLANE);
            FLOAT_VECTOR.cast(c3).intoArray(out, at + 3 * PARTIALS_PER_PLANE);
            FLOAT_VECTOR.cast(c4).intoArray(out, at + 4 * PARTIALS_PER_PLANE);
            at += LANES;
            FLOAT_VECTOR.cast(d0).intoArray(out, at);
            FLOAT_VECTOR.cast(d1).intoArray(out, at + PARTIALS_PER_PLANE);
            FLOAT_VECTOR.cast(d2).intoArray(out, at + 2 * PARTIALS_PER_PLANE);
            FLOAT_VECTOR.cast(d3).intoArray(out, at + 3 * PARTIALS_PER_PLANE);
            FLOAT_VECTOR.cast(d4).intoArray(out, at + 4 * PARTIALS_PER_PLANE);
        }
    }

    static void onePlane(Block block, int row, float[] w, int wOffset) {
        if (row >= block.count) {
            return;
        }
        int length = block.lengths[row];

        float[] x = block.values;
        int x0 = block.offsets[row],
                x1 = block.offsets[row + 1],
                x2 = block.offsets[row + 2],
                x3 = block.offsets[row + 3];
        FloatVector zero = zero(FLOATS), a = zero, b = zero, c = zero, d = zero;
        for (int i = 0; i < length; i += LANES) {
            FloatVector plane = fromArray(FLOATS, w, wOffset + i);
            a = fromArray(FLOATS, x, x0 + i).fma(plane, a);
            b = fromArray(FLOATS, x, x1 + i).fma(plane, b);
            c = fromArray(FLOATS, x, x2 + i).fma(plane, c);
            d = fromArray(FLOATS, x, x3 + i).fma(plane, d);
        }
        FLOAT_VECTOR.cast(a).intoArray(block.partials, row * LANES);
        FLOAT_VECTOR.cast(b).intoArray(block.partials, (row + 1) * LANES);
        FLOAT_VECTOR.cast(c).intoArray(block.partials, (row + 2) * LANES);
        FLOAT_VECTOR.cast(d).intoArray(block.partials, (row + 3) * LANES);
    }

    static void sumLanes(Block block, int firstRow, int planes, int at) {
        float[] partials = block.partials, out = block.dots;
        for (int p = 0; p < planes; p++) {
            for (int r = firstRow; r < block.count; r++) {
                out[at + p * block.planeStep + r * block.rowStep] =
                        Lanes.sum(partials, p * PARTIALS_PER_PLANE + r * LANES);
            }
        }
    }

    @Override
    public float absDots(Block block, int row, float[] sizes, int sizesOffset) {
        if (row >= block.count) {
            return 0;
        }
        int length = block.lengths[row];

        float[] x = block.values;
        int x0 = block.offsets[row],
                x1 = block.offsets[row + 1],
                x2 = block.offsets[row + 2],
                x3 = block.offsets[row + 3];
        FloatVector sum = zero(FLOATS);
        for (int i = 0; i < length; i += LANES) {
            FloatVector a = FLOAT_VECTOR
                    .cast(fromArray(FLOATS, x, x0 + i))
                    .abs()
                    .add(FLOAT_VECTOR.cast(fromArray(FLOATS, x, x1 + i)).abs());
            FloatVector b = FLOAT_VECTOR
                    .cast(fromArray(FLOATS, x, x2 + i))
                    .abs()
                    .add(FLOAT_VECTOR.cast(fromArray(FLOATS, x, x3 + i)).abs());
            sum = a.add(b).fma(fromArray(FLOATS, sizes, sizesOffset + i), sum);
        }
        return FLOAT_VECTOR.cast(sum).reduceLanes(ADD);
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
        for (; p < planes - 2 * WIDE_LANES; p += 4 * WIDE_LANES) {
            DoubleVector zero = DoubleVector.zero(DOUBLES), a = zero, b = zero, c = zero, d = zero;
            for (int i = 0; i < count; i++) {
                DoubleVector value = DoubleVector.broadcast(DOUBLES, (double) values[valueOffset + i]);
                int at = columns[columnOffset + i] * planes + p;
                a = ((DoubleVector) fromArray(HALF, table, at).convertShape(F2D, DOUBLES, 0)).fma(value, a);
                b = ((DoubleVector) fromArray(HALF, table, at + WIDE_LANES).convertShape(F2D, DOUBLES, 0))
                        .fma(value, b);
                c = ((DoubleVector) fromArray(HALF, table, at + 2 * WIDE_LANES).convertShape(F2D, DOUBLES, 0))
                        .fma(value, c);
                d = ((DoubleVector) fromArray(HALF, table, at + 3 * WIDE_LANES).convertShape(F2D, DOUBLES, 0))
                        .fma(value, d);
            }
            DOUBLE_VECTOR.cast(a).intoArray(out, p);
            DOUBLE_VECTOR.cast(b).intoArray(out, p + WIDE_LANES);
            DOUBLE_VECTOR.cast(c).intoArray(out, p + 2 * WIDE_LANES);
            DOUBLE_VECTOR.cast(d).intoArray(out, p + 3 * WIDE_LANES);
        }
        if (p < planes) {
            DoubleVector a = DoubleVector.zero(DOUBLES), b = a;
            for (int i = 0; i < count; i++) {
                DoubleVector value = DoubleVector.broadcast(DOUBLES, (double) values[valueOffset + i]);
                int at = columns[columnOffset + i] * planes + p;
                a = ((DoubleVector) fromArray(HALF, table, at).convertShape(F2D, DOUBLES, 0)).fma(value, a);
                b = ((DoubleVector) fromArray(HALF, table, at + WIDE_LANES).convertShape(F2D, DOUBLES, 0))
                        .fma(value, b);
            }
            DOUBLE_VECTOR.cast(a).intoArray(out, p);
            DOUBLE_VECTOR.cast(b).intoArray(out, p + WIDE_LANES);
        }
    }

    @Override
    public void widen(float[] x, int xOffset, double[] out, int outOffset, int length) {
        int i = 0;
        for (; i <= length - WIDE_LANES; i += WIDE_LANES) {
            ((DoubleVector) fromArray(HALF, x, xOffset + i).convertShape(F2D, DOUBLES, 0))
                    .intoArray(out, outOffset + i);
        }
        super.widen(x, xOffset + i, out, outOffset + i, length - i);
    }

    /** Four rows against two vectors of planes fit 16 registers, in whatever order the compiler puts the operations. */
    @Override
    public void combineGroup(double[] x, int width, float[] table, int planes, double[] out, int stride) {
        for (int p = 0; p < planes; p += 2 * WIDE_LANES) {
            DoubleVector zero = DoubleVector.zero(DOUBLES);
            DoubleVector a0 = zero, b0 = zero, c0 = zero, d0 = zero;
            DoubleVector a1 = zero, b1 = zero, c1 = zero, d1 = zero;
            for (int i = 0, at = p; i < width; i++, at += planes) {
                DoubleVector low = DOUBLE_VECTOR.cast(fromArray(HALF, table, at).convertShape(F2D, DOUBLES, 0));
                DoubleVector high = DOUBLE_VECTOR.cast(
                        fromArray(HALF, table, at + WIDE_LANES).convertShape(F2D, DOUBLES, 0));
                DoubleVector a = DoubleVector.broadcast(DOUBLES, x[i]);
                a0 = a.fma(low, a0);
                a1 = a.fma(high, a1);
                DoubleVector b = DoubleVector.broadcast(DOUBLES, x[width + i]);
                b0 = b.fma(low, b0);
                b1 = b.fma(high, b1);
                DoubleVector c = DoubleVector.broadcast(DOUBLES, x[2 * width + i]);
                c0 = c.fma(low, c0);
                c1 = c.fma(high, c1);
                DoubleVector d = DoubleVector.broadcast(DOUBLES, x[3 * width + i]);
                d0 = d.fma(low, d0);
                d1 = d.fma(high, d1);
            }
            DOUBLE_VECTOR.cast(a0).intoArray(out, p);
            DOUBLE_VECTOR.cast(a1).intoArray(out, p + WIDE_LANES);
            DOUBLE_VECTOR.cast(b0).intoArray(out, stride + p);
            DOUBLE_VECTOR.cast(b1).intoArray(out, stride + p + WIDE_LANES);
            DOUBLE_VECTOR.cast(c0).intoArray(out, 2 * stride + p);
            DOUBLE_VECTOR.cast(c1).intoArray(out, 2 * stride + p + WIDE_LANES);
            DOUBLE_VECTOR.cast(d0).intoArray(out, 3 * stride + p);
            DOUBLE_VECTOR.cast(d1).intoArray(out, 3 * stride + p + WIDE_LANES);
        }
    }
}
