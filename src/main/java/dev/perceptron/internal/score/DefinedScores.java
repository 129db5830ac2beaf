package dev.perceptron.internal.score;

import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.Routines;

/** Computes the defined scores of dense rows, a group at a time. For one thread. */
public final class DefinedScores {
    private final RowSource rows;
    private final Weights weights;
    private final Routines routines;
    private final Row buffer = new Row();
    private final double[] group;
    private final double[] sums;

    public DefinedScores(RowSource rows, Weights weights, Routines routines) {
        this.rows = rows;
        this.weights = weights;
        this.routines = routines;
        group = new double[Capacity.of((long) Routines.GROUP * weights.width)];
        sums = new double[Routines.GROUP * (weights.planes + Routines.PADDING)];
    }

    /** Writes the scores of rows {@code from} up to {@code to} to their places in {@code out}. */
    public void write(int from, int to, double[] out) {
        int width = weights.width;
        int planes = weights.planes;
        int stride = planes + Routines.PADDING;
        for (int first = from; first < to; first += Routines.GROUP) {
            int count = Math.min(Routines.GROUP, to - first);
            for (int r = 0; r < count; r++) {
                if (rows instanceof FloatRows floats) {
                    routines.block().widen(floats.values(), (first + r) * width, group, r * width, width);
                } else {
                    rows.read(first + r, buffer);
                    routines.block().widen(buffer.toFloats(width), 0, group, r * width, width);
                }
            }
            routines.block().combineGroup(group, width, weights.values, planes, sums, stride);
            for (int r = 0; r < count; r++) {
                for (int plane = 0; plane < planes; plane++) {
                    out[(first + r) * planes + plane] = sums[r * stride + plane] + weights.bias[plane];
                }
                if (!Double.isFinite(sums[r * stride])) {
                    rows.read(first + r, buffer); // refuses a value that is not finite
                }
            }
        }
    }
}
