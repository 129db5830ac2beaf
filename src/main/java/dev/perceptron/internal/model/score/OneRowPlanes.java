package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowOrder;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;

/** Many fixed planes that estimate a single dense row, straight from their {@link Weights}. */
public final class OneRowPlanes extends Planes {
    private final Row row;
    private final Weights weights;
    private final Routines routines;
    private final MeasuredBound bound;
    private final int[] columns;

    /** Where each column's weights start. */
    private final int[] columnOffsets;

    /** Creates planes that score whatever {@code row} holds at the time of each estimate. */
    public OneRowPlanes(Row row, Weights weights, Routines routines) {
        super(weights.planes, new float[weights.planes + Routines.TILE]);
        this.row = row;
        this.weights = weights;
        this.routines = routines;
        columns = RowOrder.identity(weights.width);
        columnOffsets = Arrays.stream(columns).map(column -> column * planes).toArray();
        bound = new MeasuredBound(weights, columns, routines);
    }

    /** The weights lie column by column like the rows of a kernel's tile, so the same routine multiplies them. */
    @Override
    public int estimate(Visits visits, int visit) {
        float[] x = row.toFloats(weights.width);
        routines.kernel(Routine.TILE_DOTS, weights.size())
                .tileDots(columns, x, columnOffsets, weights.values, planes, scores, 0);
        for (int plane = 0; plane < planes; plane++) {
            scores[plane] += (float) weights.bias[plane];
        }
        errorBound = bound.of(x, 0, weights.width);
        return visit;
    }

    @Override
    public double definedScore(int plane) {
        float[] x = row.toFloats(weights.width);
        double sum = 0;
        for (int column = 0; column < weights.width; column++) {
            sum += (double) x[column] * weights.values[column * planes + plane];
        }
        return sum + weights.bias[plane];
    }
}
