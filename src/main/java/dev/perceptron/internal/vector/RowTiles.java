package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.DOUBLES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_LANES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_VECTOR;
import static dev.perceptron.internal.vector.Lanes.HALF;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.F2D;

import jdk.incubator.vector.DoubleVector;

/**
 * The wide and the narrow loop behind {@link VectorBlockRoutines#combine}. Each multiplies one row with a few vectors
 * of planes, from {@code p} on. The wide one is too long to be inlined, because inside an outer loop C2 would spill its
 * variables, and more than seven sums would not fit 16 registers. The last vector is loaded first, which lets C2 drop
 * most of the other loads' bounds checks.
 */
final class RowTiles {
    private RowTiles() {}

    static void sevenVectors(
            int[] columns,
            int columnOffset,
            float[] values,
            int valueOffset,
            int count,
            float[] table,
            int planes,
            int p,
            double[] out) {
        if (count == 0) {
            return;
        }
        DoubleVector a = DoubleVector.zero(DOUBLES), b = a, c = a, d = a, e = a, f = a, g = a;
        for (int i = 0; i < count; i++) {
            DoubleVector value = DoubleVector.broadcast(DOUBLES, (double) values[valueOffset + i]);
            int pos = columns[columnOffset + i] * planes + p;
            g = value.fma(fromArray(HALF, table, pos + 6 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), g);
            a = value.fma(fromArray(HALF, table, pos).convertShape(F2D, DOUBLES, 0), a);
            b = value.fma(fromArray(HALF, table, pos + DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), b);
            c = value.fma(fromArray(HALF, table, pos + 2 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), c);
            d = value.fma(fromArray(HALF, table, pos + 3 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), d);
            e = value.fma(fromArray(HALF, table, pos + 4 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), e);
            f = value.fma(fromArray(HALF, table, pos + 5 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), f);
        }
        DOUBLE_VECTOR.cast(a).intoArray(out, p);
        DOUBLE_VECTOR.cast(b).intoArray(out, p + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(c).intoArray(out, p + 2 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(d).intoArray(out, p + 3 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(e).intoArray(out, p + 4 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(f).intoArray(out, p + 5 * DOUBLE_LANES);
        DOUBLE_VECTOR.cast(g).intoArray(out, p + 6 * DOUBLE_LANES);
    }

    static void threeVectors(
            int[] columns,
            int columnOffset,
            float[] values,
            int valueOffset,
            int count,
            float[] table,
            int planes,
            int p,
            double[] out) {
        if (count == 0) {
            return;
        }
        DoubleVector a = DoubleVector.zero(DOUBLES), b = a, c = a;
        for (int i = 0; i < count; i++) {
            DoubleVector value = DoubleVector.broadcast(DOUBLES, (double) values[valueOffset + i]);
            int pos = columns[columnOffset + i] * planes + p;
            c = value.fma(fromArray(HALF, table, pos + 2 * DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), c);
            a = value.fma(fromArray(HALF, table, pos).convertShape(F2D, DOUBLES, 0), a);
            b = value.fma(fromArray(HALF, table, pos + DOUBLE_LANES).convertShape(F2D, DOUBLES, 0), b);
        }
        DOUBLE_VECTOR.cast(a).intoArray(out, p);
        DOUBLE_VECTOR.cast(b).intoArray(out, p + DOUBLE_LANES);
        DOUBLE_VECTOR.cast(c).intoArray(out, p + 2 * DOUBLE_LANES);
    }
}
