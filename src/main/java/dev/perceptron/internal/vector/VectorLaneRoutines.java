package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.FLOATS;
import static dev.perceptron.internal.vector.Lanes.FLOAT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Routines.LINE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.zero;

import jdk.incubator.vector.FloatVector;

@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
final class VectorLaneRoutines extends LaneRoutines {
    static final LaneRoutines VECTOR = new VectorLaneRoutines();

    /** The line from {@code LINE - plane} on has a 1 for that plane alone. */
    private static final float[] ONE_HOT = new float[2 * LINE];

    static {
        ONE_HOT[LINE] = 1;
    }

    @Override
    public int skipClear(
            float[] x,
            int xOffset,
            int rowStep,
            int length,
            float[] table,
            int origin,
            int planes,
            float[] bias,
            Visits visits,
            int from,
            int to,
            float[] out) {
        for (int visit = from; visit < to; visit++) {
            int row = visits.order[visit], start = xOffset + row * rowStep;
            for (int p = 0; p < (LANES == LINE ? LINE : planes); p += LANES) {
                // Two sums, and nothing fused, because the next decision waits for the result.
                FloatVector
                        a =
                                FLOAT_VECTOR
                                        .cast(fromArray(FLOATS, table, origin + p))
                                        .mul((length & 1) * x[start]),
                        b = zero(FLOATS);
                for (int i = length & 1; i < length - 1; i += 2) {
                    int at = origin + p + LINE * i;
                    a = FLOAT_VECTOR
                            .cast(broadcast(FLOATS, x[start + i]))
                            .mul(fromArray(FLOATS, table, at))
                            .add(a);
                    b = FLOAT_VECTOR
                            .cast(broadcast(FLOATS, x[start + i + 1]))
                            .mul(fromArray(FLOATS, table, at + LINE))
                            .add(b);
                }
                FLOAT_VECTOR.cast(a).add(b).add(fromArray(FLOATS, bias, p)).intoArray(out, p);
            }
            float ceiling = visits.ceiling(row, out);
            int others = -1;

            for (int p = 0; p < (LANES == LINE ? LINE : planes); p += LANES) {
                others += LANES
                        - FLOAT_VECTOR
                                .cast(fromArray(FLOATS, out, p))
                                .lt(ceiling)
                                .trueCount();
            }
            if (others != 0) {
                return visit;
            }
        }
        return to;
    }

    /** The other planes gain 0, which changes no bit, since no weight is -0. */
    @Override
    public void move(
            float amount,
            int gainer,
            int loser,
            float[] x,
            int xOffset,
            int length,
            float[] s,
            int sOffset,
            float[] table,
            int origin,
            int planes) {
        for (int p = 0; p < (LANES == LINE ? LINE : planes) && length > 0; p += LANES) {
            FloatVector amounts = FLOAT_VECTOR
                    .cast(fromArray(FLOATS, ONE_HOT, LINE - gainer + p))
                    .sub(fromArray(FLOATS, ONE_HOT, LINE - loser + p))
                    .mul(amount);
            for (int i = 0; i < length; i++) {
                int at = origin + p + LINE * i;
                amounts.mul(x[xOffset + i] * s[sOffset + i] * s[sOffset + i])
                        .add(fromArray(FLOATS, table, at))
                        .intoArray(table, at);
            }
        }
    }
}
