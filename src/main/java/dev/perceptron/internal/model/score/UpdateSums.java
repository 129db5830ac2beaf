package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.RowView;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;

/** A sum of updates in double, with an element for each weight and bias, in the order of {@link Weights}. */
public final class UpdateSums {
    /** Stands for sums that are not kept. */
    public static final UpdateSums NONE = new UpdateSums(0, 0);

    public final double[] values;
    public final double[] bias;

    /** Starts at zero. */
    public UpdateSums(int planes, int width) {
        this(new double[Capacity.of((long) planes * width)], new double[planes]);
    }

    /** Uses the arrays without copying them. */
    public UpdateSums(double[] values, double[] bias) {
        this.values = values;
        this.bias = bias;
    }

    public boolean areKept() {
        return bias.length > 0;
    }

    /** Adds {@code amount} times a row, scaled as an update is, to a plane's sums. */
    public void add(RowView row, int plane, double amount, UpdateScale scale, Routines routines) {
        float[] inverses = scale.inverses();
        if (!row.isDense || bias.length > 1) {
            for (int i = 0; i < row.size; i++) {
                int column = row.columns[row.firstColumn + i];
                values[column * bias.length + plane] += amount * scale.step(row.values[row.firstValue + i], column);
            }
        } else if (inverses == null) {
            routines.dense(Routine.AXPY_DOUBLE, row.size).axpy(amount, row.values, row.firstValue, values, 0, row.size);
        } else {
            routines.dense(Routine.ADD_SCALED_DOUBLE, row.size)
                    .addScaled(amount, row.values, row.firstValue, inverses, 0, values, 0, row.size);
        }
        bias[plane] += amount * scale.bias();
    }

    public void clear() {
        Arrays.fill(values, 0);
        Arrays.fill(bias, 0);
    }

    public void add(UpdateSums other) {
        for (int i = 0; i < values.length; i++) {
            values[i] += other.values[i];
        }
        for (int plane = 0; plane < bias.length; plane++) {
            bias[plane] += other.bias[plane];
        }
    }
}
