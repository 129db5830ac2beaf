package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.Block;
import dev.perceptron.internal.vector.Routine;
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
        group = new double[Capacity.of((long) Block.SHARING * weights.width)];
        sums = new double[Block.SHARING * (weights.planes + Routines.PADDING)];
    }

    /** Writes the scores of rows {@code from} up to {@code to} to their places in {@code out}. */
    public void write(int from, int to, double[] out) {
        int width = weights.width;
        int planes = weights.planes;
        int stride = planes + Routines.PADDING;
        for (int first = from; first < to; first += Block.SHARING) {
            int count = Math.min(Block.SHARING, to - first);
            for (int r = 0; r < count; r++) {
                if (rows instanceof FloatRows floats) {
                    routines.block(Routine.WIDEN, width)
                            .widen(floats.values, (first + r) * width, group, r * width, width);
                } else {
                    rows.read(first + r, buffer);
                    routines.block(Routine.WIDEN, width).widen(buffer.toFloats(width), 0, group, r * width, width);
                }
            }
            routines.block(Routine.COMBINE_GROUP, (long) count * weights.size())
                    .combineGroup(group, width, weights.values, planes, sums, stride);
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
