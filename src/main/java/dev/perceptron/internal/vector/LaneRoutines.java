package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.LINE;

/**
 * The scalar loop that trains up to {@link Routines#LINE} planes on narrow rows, with one plane in each vector lane.
 * The weights start at {@code table[tableOffset]}, with one zero-padded cache line for each column. So scoring needs no
 * sum across lanes, and one pass updates two planes.
 */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
public sealed class LaneRoutines extends NotInlined permits VectorLaneRoutines {
    static final LaneRoutines SCALAR = new LaneRoutines();

    LaneRoutines() {}

    /**
     * Skips the rows whose true class leads all others by more than {@link Visits#clearance}. Returns the first other
     * visit in {@code [from, to)} and leaves its estimates in {@code out}; returns {@code to} if there is none. Rows
     * start {@code rowStep} apart. The biases must be padded with -∞ to whole vectors.
     */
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
            int row = visits.order[visit];
            for (int p = 0; p < planes; p += 4) {
                float a = bias[p], b = bias[p + 1], c = bias[p + 2], d = bias[p + 3];
                for (int i = 0, pos = tableOffset + p; i < length; i++, pos += LINE) {
                    float value = x[xOffset + row * rowStep + i];
                    a += value * table[pos];
                    b += value * table[pos + 1];
                    c += value * table[pos + 2];
                    d += value * table[pos + 3];
                }
                BlockRoutines.store(out, p, a, b, c, d);
            }
            float rivalLimit = visits.rivalLimit(row, out);
            int below = 0;
            for (int p = 0; p < planes; p++) {
                below += out[p] < rivalLimit ? 1 : 0;
            }
            if (below != planes - 1) {
                return visit;
            }
        }
        return to;
    }
}
