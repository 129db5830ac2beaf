package dev.perceptron.internal.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.EntryRows;
import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.vector.Routines;

/**
 * Each column's weights side by side, for sparse or narrow rows: an entry costs one cache line for all planes. Works on
 * the {@link Weights} in place, and computes the defined scores outright.
 */
sealed class ColumnMajorScorer extends LinearScorer permits SparseScorer {
    private final EntryRows rows;

    /** The {@link Magnitude} of the largest weight that an update has left; noted here to spare {@link SparseScorer} a second walk. */
    int largest;

    ColumnMajorScorer(EntryRows rows, Weights weights, UpdateSums sums, UpdateScale scale, Routines routines) {
        super(weights, sums, scale, routines);
        this.rows = rows;
    }

    @Override
    public void estimate(int row) {
        int[] columns = rows.columns();
        float[] values = rows.values();
        int firstColumn = rows.firstColumn(row);
        int firstValue = rows.firstValue(row);
        int entries = rows.entries(row);
        float[] table = weights.values;
        if (count == 1) {
            double sum = 0;
            for (int i = 0; i < entries; i++) {
                sum += (double) values[firstValue + i] * table[columns[firstColumn + i]];
            }
            scores[0] = sum + weights.bias[0];
            return;
        }
        routines.combine(columns, firstColumn, values, firstValue, entries, table, count, scores);
        for (int plane = 0; plane < count; plane++) {
            scores[plane] += weights.bias[plane];
        }
    }

    @Override
    public void add(int row, int plane, float amount, long visits) {
        move(row, plane, amount, (double) amount * visits);
    }

    @Override
    public void addToSums(int row, int plane, double amount) {
        move(row, plane, 0f, amount);
    }

    /** One walk for the weights and their sums, so that the cache misses of both overlap. */
    private void move(int row, int plane, float amount, double sumAmount) {
        int[] columns = rows.columns();
        float[] values = rows.values();
        int firstColumn = rows.firstColumn(row);
        int firstValue = rows.firstValue(row);
        int entries = rows.entries(row);
        float[] inverses = scale.inverses();
        float[] table = weights.values;
        double[] sumValues = sums.values;
        int top = largest;
        for (int i = 0; i < entries; i++) {
            int column = columns[firstColumn + i];
            float delta = values[firstValue + i];
            if (inverses != null) {
                delta = delta * inverses[column] * inverses[column];
            }
            float weight = table[column * count + plane] + amount * delta;
            table[column * count + plane] = weight;
            top = Math.max(top, Magnitude.of(weight));
            if (sums.areKept()) {
                sumValues[column * count + plane] += sumAmount * delta;
            }
        }
        largest = top;
        weights.bias[plane] += amount * scale.bias();
        if (sums.areKept()) {
            sums.bias[plane] += sumAmount * scale.bias();
        }
    }

    @Override
    public void flush() {}
}
