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
}
