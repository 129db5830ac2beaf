package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.RowView;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * Planes that work directly on {@link Weights}. There a column's weights for all planes are adjacent, so an entry of a
 * sparse row touches few cache lines. They also serve narrow rows with many classes, and single rows, for which copying
 * the weights would cost more than it saves.
 */
public final class ColumnMajorPlanes extends Planes {
    /** From this row width on, a single plane is estimated by a vector dot product. */
    static final int WIDE = 4 * Routines.LINE;

    private final RowView row;
    private final Weights weights;
    private final UpdateScale scale;
    private final Routines routines;
    private final double[] sums;

    public ColumnMajorPlanes(RowView row, Weights weights, UpdateScale scale, Routines routines) {
        super(weights.planes, 1);
        this.row = row;
        this.weights = weights;
        this.scale = scale;
        this.routines = routines;
        sums = new double[planes + Routines.PADDING];
    }

    @Override
    public int estimate(Visits visits, int visit) {
        row.moveTo(visits.order[visit]);
        errorBound = 0;
        if (planes == 1 && row.isDense && row.size >= WIDE) {

            float dot =
                    routines.dense(Routine.DOT, row.size).dot(row.values, row.firstValue, weights.values, 0, row.size);
            float absDot = routines.dense(Routine.ABS_DOT, row.size)
                    .absDot(row.values, row.firstValue, weights.values, 0, row.size);
            scores[0] = dot + (float) weights.bias[0];
            errorBound = RoundingBound.of(absDot + Math.abs(weights.bias[0]), Routines.roundings(row.size));
            return visit;
        }
        if (planes == 1) {
            sums[0] = dot();
        } else {
            routines.block(Routine.COMBINE, (long) row.size * planes)
                    .combine(
                            row.columns,
                            row.firstColumn,
                            row.values,
                            row.firstValue,
                            row.size,
                            weights.values,
                            planes,
                            sums);
        }
        round();
        return visit;
    }

    @Override
    public double definedScore(int plane) {
        // A bound of 0 means that estimate() computed the exact sums.
        return (errorBound == 0 ? sums[plane] : dot()) + weights.bias[plane];
    }

    /** Returns the row's dot product in double, in column order. Only for a single plane. */
    private double dot() {
        double sum = 0;
        for (int i = 0; i < row.size; i++) {
            sum += (double) row.values[row.firstValue + i] * weights.values[row.columns[row.firstColumn + i]];
        }
        return sum;
    }

    @Override
    public void add(int plane, float amount) {
        float[] inverses = scale.inverses();
        if (!row.isDense || planes > 1) {
            for (int i = 0; i < row.size; i++) {
                int column = row.columns[row.firstColumn + i];
                weights.values[column * planes + plane] += amount * scale.step(row.values[row.firstValue + i], column);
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
