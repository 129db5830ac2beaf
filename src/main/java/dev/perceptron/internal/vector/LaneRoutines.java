package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.LINE;

/**
 * The loops that train up to {@link Routines#LINE} planes on narrow rows. Their table starts at {@code origin}, and has a line for each column, padded
 * with zeros. So a score takes no sum over lanes, and one pass moves two planes.
 */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
public sealed class LaneRoutines extends NotInlined permits VectorLaneRoutines {
    static final LaneRoutines SCALAR = new LaneRoutines();

    LaneRoutines() {}

    /**
     * Returns the first visit from {@code from} up to {@code to} whose own class does not lead all others by the visits' clearance, and leaves its
     * estimates in {@code out}; else returns {@code to}. Rows lie {@code rowStep} apart. The biases are padded with -∞ to whole vectors.
     */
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
            int row = visits.order[visit];
            for (int p = 0; p < planes; p += 4) {
                float a = bias[p], b = bias[p + 1], c = bias[p + 2], d = bias[p + 3];
                for (int i = 0, at = origin + p; i < length; i++, at += LINE) {
                    float value = x[xOffset + row * rowStep + i];
                    a += value * table[at];
                    b += value * table[at + 1];
                    c += value * table[at + 2];
                    d += value * table[at + 3];
                }
                BlockRoutines.store(out, p, a, b, c, d);
            }
            float ceiling = visits.ceiling(row, out);
            int below = 0;
            for (int p = 0; p < planes; p++) {
                below += out[p] < ceiling ? 1 : 0;
            }
            if (below != planes - 1) {
                return visit;
            }
        }
        return to;
    }

    /** Adds {@code amount * (x[i] * s[i] * s[i])} to one plane, and subtracts it from another. */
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
        for (int i = 0, at = origin; i < length; i++, at += LINE) {
            float change = amount * (x[xOffset + i] * s[sOffset + i] * s[sOffset + i]);
            table[at + gainer] += change;
            table[at + loser] -= change;
        }
    }
}
