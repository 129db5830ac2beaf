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

/** The vector form of {@link PackedRoutines}. */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
final class VectorPackedRoutines extends PackedRoutines {
    static final PackedRoutines VECTOR = new VectorPackedRoutines();

    @Override
    public int skipCorrect(int[] words, int[] starts, float[] w, int wOffset, Visits visits, int from) {
        int[] order = visits.order;
        float[] scratch = visits.scratch;
        for (int visit = from; visit < visits.end; visit++) {
            int row = order[visit];
            int offset = starts[row];
            int count = starts[row + 1] - offset;
            FloatVector a = zero(FLOATS), b = a, c = a, d = a;
            for (int i = 0; i < count; i += LANES) {
                IntVector packed = IntVector.fromArray(INTS, words, offset + i);
                int pos = wOffset + firstValue(i);
                // The middle bytes are masked but not shifted, so b and c are 2⁸ and 2¹⁶ times too large. They are
                // scaled back once, after the loop.
                a = ((FloatVector) packed.and(0xFF).convert(I2F, 0)).fma(fromArray(FLOATS, w, pos), a);
                b = ((FloatVector) packed.and(0xFF00).convert(I2F, 0)).fma(fromArray(FLOATS, w, pos + BLOCK_WORDS), b);
                c = ((FloatVector) packed.and(0xFF0000).convert(I2F, 0))
                        .fma(fromArray(FLOATS, w, pos + 2 * BLOCK_WORDS), c);
                d = ((FloatVector) packed.lanewise(LSHR, 24).convert(I2F, 0))
                        .fma(fromArray(FLOATS, w, pos + 3 * BLOCK_WORDS), d);
            }
            FloatVector sum = broadcast(FLOATS, 0x1p-8f)
                    .fma(b, a)
                    .add(broadcast(FLOATS, 0x1p-16f).fma(c, d));
            sum.intoArray(scratch, 0);
            float dot = Lanes.sum(scratch, 0);
            if (!visits.isClearlyCorrect(row, dot)) {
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
            int pos0 = yOffset + firstValue(i), pos1 = pos0 + BLOCK_WORDS;
            int pos2 = pos1 + BLOCK_WORDS, pos3 = pos2 + BLOCK_WORDS;
            FloatVector x0 = FLOAT_VECTOR.cast(packed.and(0xFF).convert(I2F, 0));
            FloatVector x1 =
                    FLOAT_VECTOR.cast(packed.lanewise(LSHR, 8).and(0xFF).convert(I2F, 0));
            FloatVector x2 =
                    FLOAT_VECTOR.cast(packed.lanewise(LSHR, 16).and(0xFF).convert(I2F, 0));
            FloatVector x3 = FLOAT_VECTOR.cast(packed.lanewise(LSHR, 24).convert(I2F, 0));
            x0.mul(a).add(fromArray(FLOATS, y, pos0)).intoArray(y, pos0);
            x1.mul(a).add(fromArray(FLOATS, y, pos1)).intoArray(y, pos1);
            x2.mul(a).add(fromArray(FLOATS, y, pos2)).intoArray(y, pos2);
            x3.mul(a).add(fromArray(FLOATS, y, pos3)).intoArray(y, pos3);
        }
    }

    @Override
    public void unpack(int[] words, int offset, int count, float[] out, int outOffset) {
        for (int i = 0; i < count; i += LANES) {
            IntVector packed = IntVector.fromArray(INTS, words, offset + i);
            int pos = outOffset + firstValue(i);
            ((FloatVector) packed.and(0xFF).convert(I2F, 0)).intoArray(out, pos);
            ((FloatVector) packed.lanewise(LSHR, 8).and(0xFF).convert(I2F, 0)).intoArray(out, pos + BLOCK_WORDS);
            ((FloatVector) packed.lanewise(LSHR, 16).and(0xFF).convert(I2F, 0)).intoArray(out, pos + 2 * BLOCK_WORDS);
            ((FloatVector) packed.lanewise(LSHR, 24).convert(I2F, 0)).intoArray(out, pos + 3 * BLOCK_WORDS);
        }
    }

    /** Returns the index, within the row, of the value in the low byte of word {@code i}. */
    private static int firstValue(int i) {
        return LANES == BLOCK_WORDS ? 4 * i : i + 3 * (i & -BLOCK_WORDS);
    }
}
