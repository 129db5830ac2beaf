package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.FLOATS;
import static dev.perceptron.internal.vector.Lanes.FLOAT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.INTS;
import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Routines.BLOCK_WORDS;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.zero;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHR;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
final class VectorPackedRoutines extends PackedRoutines {
    static final PackedRoutines VECTOR = new VectorPackedRoutines();

    @Override
    public int skipClear(int[] words, int[] starts, float[] w, int wOffset, Visits visits, int from) {
        int[] order = visits.order;
        float[] lanes = visits.lanes;
        for (int visit = from; visit < visits.end; visit++) {
            int row = order[visit];
            int offset = starts[row];
            int count = starts[row + 1] - offset;
            FloatVector a = zero(FLOATS), b = a, c = a, d = a;
            for (int i = 0; i < count; i += LANES) {
                IntVector packed = IntVector.fromArray(INTS, words, offset + i);
                int at = wOffset + firstValue(i);
                // The middle bytes are masked where they lie; their sums are scaled back once, after the loop.
                a = ((FloatVector) packed.and(0xFF).convert(I2F, 0)).fma(fromArray(FLOATS, w, at), a);
                b = ((FloatVector) packed.and(0xFF00).convert(I2F, 0)).fma(fromArray(FLOATS, w, at + BLOCK_WORDS), b);
                c = ((FloatVector) packed.and(0xFF0000).convert(I2F, 0))
                        .fma(fromArray(FLOATS, w, at + 2 * BLOCK_WORDS), c);
                d = ((FloatVector) packed.lanewise(LSHR, 24).convert(I2F, 0))
                        .fma(fromArray(FLOATS, w, at + 3 * BLOCK_WORDS), d);
            }
            FloatVector sum = broadcast(FLOATS, 0x1p-8f)
                    .fma(b, a)
                    .add(broadcast(FLOATS, 0x1p-16f).fma(c, d));
            sum.intoArray(lanes, 0);
            float dot = Lanes.sum(lanes, 0);
            if (!visits.isClear(row, dot)) {
                visits.estimate = dot;
                return visit;
            }
        }
        return visits.end;
    }

    @Override
    public void axpy(float a, int[] words, int offset, int count, float[] y, int yOffset) {
        for (int i = 0; i < count; i += LANES) {
            IntVector packed = IntVector.fromArray(INTS, words, offset + i);
            int at0 = yOffset + firstValue(i),
                    at1 = at0 + BLOCK_WORDS,
                    at2 = at1 + BLOCK_WORDS,
                    at3 = at2 + BLOCK_WORDS;
            FloatVector x0 = FLOAT_VECTOR.cast(packed.and(0xFF).convert(I2F, 0));
            FloatVector x1 =
                    FLOAT_VECTOR.cast(packed.lanewise(LSHR, 8).and(0xFF).convert(I2F, 0));
            FloatVector x2 =
                    FLOAT_VECTOR.cast(packed.lanewise(LSHR, 16).and(0xFF).convert(I2F, 0));
            FloatVector x3 = FLOAT_VECTOR.cast(packed.lanewise(LSHR, 24).convert(I2F, 0));
            x0.mul(a).add(fromArray(FLOATS, y, at0)).intoArray(y, at0);
            x1.mul(a).add(fromArray(FLOATS, y, at1)).intoArray(y, at1);
            x2.mul(a).add(fromArray(FLOATS, y, at2)).intoArray(y, at2);
            x3.mul(a).add(fromArray(FLOATS, y, at3)).intoArray(y, at3);
        }
    }

    @Override
    public void unpack(int[] words, int offset, int count, float[] out, int outOffset) {
        for (int i = 0; i < count; i += LANES) {
            IntVector packed = IntVector.fromArray(INTS, words, offset + i);
            int at = outOffset + firstValue(i);
            ((FloatVector) packed.and(0xFF).convert(I2F, 0)).intoArray(out, at);
            ((FloatVector) packed.lanewise(LSHR, 8).and(0xFF).convert(I2F, 0)).intoArray(out, at + BLOCK_WORDS);
            ((FloatVector) packed.lanewise(LSHR, 16).and(0xFF).convert(I2F, 0)).intoArray(out, at + 2 * BLOCK_WORDS);
            ((FloatVector) packed.lanewise(LSHR, 24).convert(I2F, 0)).intoArray(out, at + 3 * BLOCK_WORDS);
        }
    }

    /** The position of the value in the low byte of word {@code i}. */
    private static int firstValue(int i) {
        return LANES == BLOCK_WORDS ? 4 * i : i + 3 * (i & -BLOCK_WORDS);
    }
}
