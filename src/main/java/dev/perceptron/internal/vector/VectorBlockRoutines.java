package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.DOUBLE_LANES;
import static dev.perceptron.internal.vector.Lanes.FLOATS;
import static dev.perceptron.internal.vector.Lanes.FLOAT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.INTS;
import static dev.perceptron.internal.vector.Lanes.INT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Lanes.MANY_REGISTERS;
import static dev.perceptron.internal.vector.Routines.SHARING_VECTORS;
import static java.lang.Math.min;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.zero;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.util.Arrays;
import java.util.stream.IntStream;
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

    /** Five dot products share each load of {@code x}. If fewer are left, the last is repeated. */
    @Override
    public void dots(
            float[] x,
            int xOffset,
            int length,
            float[] y,
            int[] starts,
            int count,
            float[] addends,
            float[] scratch,
            float[] out) {
        for (int first = 0, last = count - 1; first < count; first += SHARING_VECTORS) {
            int y0 = starts[first], y1 = starts[min(last, first + 1)], y2 = starts[min(last, first + 2)];
            int y3 = starts[min(last, first + 3)], y4 = starts[min(last, first + 4)];
            FloatVector a = zero(FLOATS), b = a, c = a, d = a, e = a;
            for (int i = 0; i < length; i += LANES) {
                FloatVector shared = fromArray(FLOATS, x, xOffset + i);
                a = shared.fma(fromArray(FLOATS, y, y0 + i), a);
                b = shared.fma(fromArray(FLOATS, y, y1 + i), b);
                c = shared.fma(fromArray(FLOATS, y, y2 + i), c);
                d = shared.fma(fromArray(FLOATS, y, y3 + i), d);
                e = shared.fma(fromArray(FLOATS, y, y4 + i), e);
            }
            FLOAT_VECTOR.cast(a).intoArray(scratch, 0);
            FLOAT_VECTOR.cast(b).intoArray(scratch, LANES);
            FLOAT_VECTOR.cast(c).intoArray(scratch, 2 * LANES);
            FLOAT_VECTOR.cast(d).intoArray(scratch, 3 * LANES);
            FLOAT_VECTOR.cast(e).intoArray(scratch, 4 * LANES);
            for (int k = 0; k < min(SHARING_VECTORS, count - first); k++) {
                out[first + k] = Lanes.sum(scratch, k * LANES) + addends[first + k];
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
        if (count == 0) {
            Arrays.fill(out, 0, planes, 0); // the loops then write nothing
        }
        int p = 0;
        for (; p < planes - 3 * DOUBLE_LANES; p += 7 * DOUBLE_LANES) {
            RowTiles.sevenVectors(columns, columnOffset, values, valueOffset, count, table, planes, p, out);
        }
        if (p < planes) {
            RowTiles.threeVectors(columns, columnOffset, values, valueOffset, count, table, planes, p, out);
        }
    }
}
