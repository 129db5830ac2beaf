package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.DOUBLES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_LANES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_VECTOR;
import static dev.perceptron.internal.vector.Lanes.FLOATS;
import static dev.perceptron.internal.vector.Lanes.FLOAT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.HALF;
import static dev.perceptron.internal.vector.Lanes.INTS;
import static dev.perceptron.internal.vector.Lanes.INT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Lanes.MANY_REGISTERS;
import static dev.perceptron.internal.vector.Routines.SHARING_PLANES;
import static java.lang.Math.min;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.zero;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.F2D;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.util.Arrays;
import java.util.stream.IntStream;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * The vector form of {@link BlockRoutines}. A dot product is limited by its loads, so these loops keep several sums in
 * registers and use each loaded vector several times.
 */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
final class VectorBlockRoutines extends BlockRoutines {
    static final BlockRoutines VECTOR = new VectorBlockRoutines();

    private static final int[] LANE_INDICES = IntStream.range(0, LANES).toArray();

    /** Uses the wide shape of tile while the remaining planes nearly fill it, and the narrow shape for the rest. */
    @Override
    public void tile(float[] x, int[] rows, int count, int length, Table table, float[] out) {
        int p = 0, planes = table.layout().planes();
        for (; p < planes - (MANY_REGISTERS ? 3 : 1) * LANES; p += (MANY_REGISTERS ? 5 : 2) * LANES) {
            for (int r = 0; r < count; r += 4) {
                Tiles.fourRows(x, rows, r, length, table, p, out);
            }
        }
        for (; p < planes; p += LANES) {
            for (int r = 0; r < count; r += 8) {
                Tiles.eightRows(x, rows, r, length, table, p, out);
            }
        }
    }

    /**
     * Converts a chunk of each row to double first, so that the tiles' loops have no conversions. A product of two
     * floats is exact in double, so fusing changes no bit.
     */
    @Override
    public void tile(
            float[] x,
            int[] rows,
            int count,
            int length,
            double[] weights,
            Panels layout,
            double[] scratch,
            double[] out) {
        Arrays.fill(out, 0);
        // A call with no columns reaches the tiles too, which is how the warm-up gets them compiled.
        int chunks = Math.max(1, (length + CHUNK - 1) / CHUNK);
        for (int chunk = 0; chunk < chunks; chunk++) {
            int p = 0, planes = layout.planes(), column = chunk * CHUNK, columns = min(CHUNK, length - column);
            Tiles.widen(x, rows, column, columns, scratch);

            for (; p < planes - (MANY_REGISTERS ? 3 : 1) * DOUBLE_LANES; p += (MANY_REGISTERS ? 5 : 2) * DOUBLE_LANES) {
                for (int r = 0; r < count; r += 4) {
                    Tiles.fourRows(scratch, r, column, columns, weights, layout, p, out);
                }
            }
            for (; p < planes; p += DOUBLE_LANES) {
                Tiles.eightRows(scratch, column, columns, weights, layout, p, out);
            }
        }
    }

    @Override
    public float absDot(float[] x, int[] rows, int from, int to, int length, float[] y, int yOffset) {
        int vectorLength = length & -LANES;
        float sum = vectorAbsDot(x, rows, from, to, vectorLength, y, yOffset);
        return vectorLength == length ? sum : sum + scalarAbsDot(vectorLength, x, rows, from, to, length, y, yOffset);
    }

    /**
     * Returns {@code Σ |y[i]| * max |x[i]|}, where the maximum is over the rows. Absolute values are compared as int
     * bits, which is cheaper than a float maximum and still propagates a NaN.
     */
    private static float vectorAbsDot(float[] x, int[] rows, int from, int to, int length, float[] y, int yOffset) {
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
            IntVector maxAbs = a.max(b).max(c.max(d)).max(e.max(f).max(g.max(h)));
            sum = FLOAT_VECTOR
                    .cast(fromArray(FLOATS, y, yOffset + i))
                    .abs()
                    .mul(maxAbs.reinterpretAsFloats())
                    .add(sum);
        }
        return FLOAT_VECTOR.cast(sum).reduceLanes(ADD);
    }

    /** Five planes share each load of the row. If fewer are left, the last is repeated. */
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
            float[] scratch,
            float[] out) {
        int last = wOffset + (planes - 1) * stride;
        for (int p = 0; p < planes; p += SHARING_PLANES) {
            int w0 = wOffset + p * stride, w1 = min(last, w0 + stride), w2 = min(last, w1 + stride);
            int w3 = min(last, w2 + stride), w4 = min(last, w3 + stride);
            FloatVector a = zero(FLOATS), b = a, c = a, d = a, e = a;
            for (int i = 0; i < length; i += LANES) {
                FloatVector row = fromArray(FLOATS, x, xOffset + i);
                a = row.fma(fromArray(FLOATS, w, w0 + i), a);
                b = row.fma(fromArray(FLOATS, w, w1 + i), b);
                c = row.fma(fromArray(FLOATS, w, w2 + i), c);
                d = row.fma(fromArray(FLOATS, w, w3 + i), d);
                e = row.fma(fromArray(FLOATS, w, w4 + i), e);
            }
            FLOAT_VECTOR.cast(a).intoArray(scratch, 0);
            FLOAT_VECTOR.cast(b).intoArray(scratch, LANES);
            FLOAT_VECTOR.cast(c).intoArray(scratch, 2 * LANES);
            FLOAT_VECTOR.cast(d).intoArray(scratch, 3 * LANES);
            FLOAT_VECTOR.cast(e).intoArray(scratch, 4 * LANES);
            for (int k = 0; k < min(SHARING_PLANES, planes - p); k++) {
                out[p + k] = Lanes.sum(scratch, k * LANES) + bias[p + k];
            }
        }
    }

    /**
     * Each lane tracks the two highest keys that it sees. The overall second is the maximum across lanes, after the
     * winning lane's highest key is replaced by its second.
     */
    @Override
    long topTwo(float[] scores, int offset, int count, int mask) {
        if (count == 0) {
            return 0;
        }
        IntVector tops = IntVector.broadcast(INTS, Integer.MIN_VALUE), seconds = tops;
        IntVector laneIndices = INT_VECTOR.cast(IntVector.fromArray(INTS, LANE_INDICES, 0));
        for (int i = 0; i < count; i += LANES) {
            IntVector bits = INT_VECTOR.cast(
                    FLOAT_VECTOR.cast(fromArray(FLOATS, scores, offset + i)).reinterpretAsInts());
            IntVector indices = laneIndices.add(i);
            // Integer.MAX_VALUE in the lanes that hold a score, and Integer.MIN_VALUE in those past the end.
            IntVector keyLimit = indices.sub(count).lanewise(ASHR, 31).lanewise(XOR, Integer.MIN_VALUE);
            IntVector keys = bits.lanewise(ASHR, 31)
                    .lanewise(LSHR, 1)
                    .lanewise(XOR, bits)
                    .and(~mask)
                    .or(indices)
                    .min(keyLimit);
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

    /** Each lane holds one plane. A product of two floats is exact in double, so fusing changes no bit. */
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
        for (; p < planes - 2 * DOUBLE_LANES; p += 5 * DOUBLE_LANES) {
            DoubleVector a = DoubleVector.zero(DOUBLES), b = a, c = a, d = a, e = a;
            for (int i = 0; i < count; i++) {
                DoubleVector value = DoubleVector.broadcast(DOUBLES, (double) values[valueOffset + i]);
                int pos = columns[columnOffset + i] * planes + p;
                a = value.fma(fromArray(HALF, table, pos).convertShape(F2D, DOUBLES, 0), a);
                b = value.fma(fromArray(HALF, table, pos + DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), b);
                c = value.fma(fromArray(HALF, table, pos + 2 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), c);
                d = value.fma(fromArray(HALF, table, pos + 3 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), d);
                e = value.fma(fromArray(HALF, table, pos + 4 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), e);
            }
            DOUBLE_VECTOR.cast(a).intoArray(out, p);
            DOUBLE_VECTOR.cast(b).intoArray(out, p + DOUBLE_LANES);
            DOUBLE_VECTOR.cast(c).intoArray(out, p + 2 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(d).intoArray(out, p + 3 * DOUBLE_LANES);
            DOUBLE_VECTOR.cast(e).intoArray(out, p + 4 * DOUBLE_LANES);
        }
        if (p < planes) {
            DoubleVector a = DoubleVector.zero(DOUBLES), b = a;
            for (int i = 0; i < count; i++) {
                DoubleVector value = DoubleVector.broadcast(DOUBLES, (double) values[valueOffset + i]);
                int pos = columns[columnOffset + i] * planes + p;
                a = value.fma(fromArray(HALF, table, pos).convertShape(F2D, DOUBLES, 0), a);
                b = value.fma(fromArray(HALF, table, pos + DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), b);
            }
            DOUBLE_VECTOR.cast(a).intoArray(out, p);
            DOUBLE_VECTOR.cast(b).intoArray(out, p + DOUBLE_LANES);
        }
    }
}
