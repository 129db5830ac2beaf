package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.FLOATS;
import static dev.perceptron.internal.vector.Lanes.FLOAT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Routines.LINE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.zero;

import jdk.incubator.vector.FloatVector;

/**
 * The vector form of {@link LaneRoutines}. The loop bound {@code LANES == LINE ? LINE : planes} is a constant where one
 * vector holds all planes, so that C2 can remove the loop over planes.
 */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
final class VectorLaneRoutines extends LaneRoutines {
    static final LaneRoutines VECTOR = new VectorLaneRoutines();

    /** A vector loaded from index {@code LINE - plane} has 1 in that plane's lane, and 0 in the others. */
    private static final float[] ONE_HOT = new float[2 * LINE];

    static {
        ONE_HOT[LINE] = 1;
    }

    @Override
    public int skipCorrect(
            float[] x,
            int xOffset,
            int rowStep,
            int length,
            float[] table,
            int tableOffset,
            int planes,
            float[] bias,
            Visits visits,
            int from,
            int to,
            float[] out) {
        for (int visit = from; visit < to; visit++) {
            int row = visits.order[visit], start = xOffset + row * rowStep;
            for (int p = 0; p < (LANES == LINE ? LINE : planes); p += LANES) {
                // Two sums and no fused multiply-add, for low latency: the next decision waits for the result. If the
                // length is odd, the first sum starts with column 0.
                FloatVector a = FLOAT_VECTOR
                        .cast(fromArray(FLOATS, table, tableOffset + p))
                        .mul((length & 1) * x[start]);
                FloatVector b = zero(FLOATS);
                for (int i = length & 1; i < length - 1; i += 2) {
                    int pos = tableOffset + p + LINE * i;
                    a = FLOAT_VECTOR
                            .cast(broadcast(FLOATS, x[start + i]))
                            .mul(fromArray(FLOATS, table, pos))
                            .add(a);
                    b = FLOAT_VECTOR
                            .cast(broadcast(FLOATS, x[start + i + 1]))
                            .mul(fromArray(FLOATS, table, pos + LINE))
                            .add(b);
                }
                FLOAT_VECTOR.cast(a).add(b).add(fromArray(FLOATS, bias, p)).intoArray(out, p);
            }
            float rivalLimit = visits.rivalLimit(row, out);
            // Counts the scores that are not below the limit, less one for the true class.
            int closeRivals = -1;
            for (int p = 0; p < (LANES == LINE ? LINE : planes); p += LANES) {
                closeRivals += LANES
                        - FLOAT_VECTOR
                                .cast(fromArray(FLOATS, out, p))
                                .lt(rivalLimit)
                                .trueCount();
            }
            if (closeRivals != 0) {
                return visit;
            }
        }
        return to;
    }

    /** Adds 0 to the other planes, which changes no bit, since no weight is -0. */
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
            int tableOffset,
            int planes) {
        if (length == 0) {
            return;
        }
        for (int p = 0; p < (LANES == LINE ? LINE : planes); p += LANES) {
            FloatVector amounts = FLOAT_VECTOR
                    .cast(fromArray(FLOATS, ONE_HOT, LINE - gainer + p))
                    .sub(fromArray(FLOATS, ONE_HOT, LINE - loser + p))
                    .mul(amount);
            for (int i = 0; i < length; i++) {
                int pos = tableOffset + p + LINE * i;
                amounts.mul(x[xOffset + i] * s[sOffset + i] * s[sOffset + i])
                        .add(fromArray(FLOATS, table, pos))
                        .intoArray(table, pos);
            }
        }
    }
}
