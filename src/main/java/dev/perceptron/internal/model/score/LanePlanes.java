package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.vector.LaneRoutines;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * Competing planes that learn from narrow rows, with one plane in each vector lane. A single routine loops over the
 * rows until it finds a possible mistake.
 */
final class LanePlanes extends DensePlanes {
    private int row;

    /** The number of rows that the last call skipped, used to predict the work of the next. */
    private int lastSkipped;

    LanePlanes(DenseRows rows, Weights source, UpdateScale scale, Execution execution) {
        super(rows, source, scale, execution, false, 1);
    }

    @Override
    public int estimate(Visits visits, int from) {
        // The error bound counts twice, since two estimates are compared; the extra 0.1 covers rounding in the
        // subtraction. The last factor rounds up.
        visits.clearance = (float) ((visits.margin + 2.1 * errorBound) * (1 + 0x1p-22));
        LaneRoutines lanes = routines.lanes(Routine.SKIP_LANES, (lastSkipped + 1L) * planes * rows.width());
        int visit = from;
        if (rows instanceof FloatRows floats) {
            visit = lanes.skipCorrect(
                    floats.values,
                    0,
                    rows.width(),
                    rows.width(),
                    values,
                    weightsOffset,
                    planes,
                    roundedBias,
                    visits,
                    from,
                    visits.end,
                    scores);
        } else {
            for (; visit < visits.end; visit++) {
                loader.load(visits.order[visit]);
                int stop = lanes.skipCorrect(
                        loader.values,
                        loader.offsets[0],
                        0,
                        length(),
                        values,
                        weightsOffset,
                        planes,
                        roundedBias,
                        visits,
                        visit,
                        visit + 1,
                        scores);
                if (stop == visit) {
                    break;
                }
            }
        }
        lastSkipped = visit - from;
        if (visit < visits.end) {
            row = visits.order[visit];
        }
        return visit;
    }

    private int length() {
        return Math.min(loader.length, rows.width());
    }

    @Override
    int loadRow() {
        if (rows instanceof FloatRows) {
            loader.load(row);
        }
        return 0;
    }

    @Override
    public void move(int gainer, int loser, float amount) {
        loadRow();
        float[] x = loader.values;
        for (int i = 0, start = loader.offsets[0], length = length(); i < length; i++) {
            float inverse = values[inversesOffset + i], change = amount * (x[start + i] * inverse * inverse);
            values[weightsOffset + i * Routines.LINE + gainer] += change;
            values[weightsOffset + i * Routines.LINE + loser] -= change;
        }
        finishUpdate(gainer, amount);
        finishUpdate(loser, -amount);
    }
}
