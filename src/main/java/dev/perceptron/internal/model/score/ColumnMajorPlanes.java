package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.RowView;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * Works on {@link Weights} in place, where each column's lie side by side, so an entry of a sparse row costs one cache line for all planes.
 * It also serves narrow rows of many classes, and single rows, for which a copy of the weights would cost more than it saves.
 */
public final class ColumnMajorPlanes implements Planes {
    /** From this width on, a dense row is estimated against one plane. Otherwise the defined score is as fast. */
    private static final int WIDE = 4 * Routines.LINE;

    private final RowView row;
    private final Weights weights;
    private final UpdateScale scale;
    private final Routines routines;
    private double errorBound;

    public ColumnMajorPlanes(RowView row, Weights weights, UpdateScale scale, Routines routines) {
        this.row = row;
        this.weights = weights;
        this.scale = scale;
        this.routines = routines;
    }

    @Override
    public int planes() {
        return weights.planes;
    }

    @Override
    public int estimate(Visits visits, int visit, double[] scores) {
        row.moveTo(visits.order[visit]);
        errorBound = 0;
        if (weights.planes > 1) {
            routines.block(Routine.COMBINE, (long) row.size * weights.planes)
                    .combine(
                            row.columns,
                            row.firstColumn,
                            row.values,
                            row.firstValue,
                            row.size,
                            weights.values,
                            weights.planes,
                            scores);
            for (int plane = 0; plane < weights.planes; plane++) {
                scores[plane] += weights.bias[plane];
            }
        } else if (row.isDense && row.size >= WIDE) {
            scores[0] =
                    routines.dense(Routine.DOT, row.size).dot(row.values, row.firstValue, weights.values, 0, row.size)
                            + weights.bias[0];
            float absDot = routines.dense(Routine.ABS_DOT, row.size)
                    .absDot(row.values, row.firstValue, weights.values, 0, row.size);
            errorBound = RoundingBound.of(absDot + Math.abs(weights.bias[0]), row.size);
        } else {
            scores[0] = definedScore(0);
        }
        return visit;
    }

    @Override
    public double errorBound() {
        return errorBound;
    }

    /** Only a lone plane is ever estimated. */
    @Override
    public double definedScore(int plane) {
        double sum = 0;
        for (int i = 0; i < row.size; i++) {
            sum += (double) row.values[row.firstValue + i] * weights.values[row.columns[row.firstColumn + i]];
        }
        return sum + weights.bias[0];
    }

    @Override
    public void add(int plane, float amount) {
        float[] inverses = scale.inverses();
        if (!row.isDense || weights.planes > 1) {
            for (int i = 0; i < row.size; i++) {
                int column = row.columns[row.firstColumn + i];
                weights.values[column * weights.planes + plane] +=
                        amount * scale.step(row.values[row.firstValue + i], column);
            }
        } else if (inverses == null) {
            routines.dense(Routine.AXPY, row.size)
                    .axpy(amount, row.values, row.firstValue, weights.values, 0, row.size);
        } else {
            routines.dense(Routine.ADD_SCALED, row.size)
                    .addScaled(amount, row.values, row.firstValue, inverses, 0, weights.values, 0, row.size);
        }
        weights.bias[plane] += amount * scale.bias();
    }
}
