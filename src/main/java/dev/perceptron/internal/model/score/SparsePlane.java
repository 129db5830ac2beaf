package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * A single plane that learns from sparse rows. It works on a copy that interleaves each weight with its column's
 * inverse divisor, so an update finds both in the cache line that the estimate has just fetched.
 */
final class SparsePlane extends Planes {
    private final SparseRows rows;
    private final Weights source;
    private final UpdateScale scale;
    private final float[] pairs;
    private int row;

    SparsePlane(SparseRows rows, Weights source, UpdateScale scale) {
        super(1, 1);
        this.rows = rows;
        this.source = source;
        this.scale = scale;
        pairs = new float[2 * source.width];
        load();
    }

    @Override
    public int estimate(Visits visits, int visit) {
        row = visits.order[visit];
        int[] columns = rows.columns();
        float[] values = rows.values();
        int entries = rows.entries(row);
        float dot = 0, absDot = 0;
        for (int i = 0, column = rows.firstColumn(row), value = rows.firstValue(row); i < entries; i++) {
            float product = values[value + i] * pairs[2 * columns[column + i]];
            dot += product;
            absDot += Math.abs(product);
        }
        scores[0] = dot + (float) source.bias[0];
        errorBound = RoundingBound.of(absDot + Math.abs(source.bias[0]), Routines.tileRoundings(entries));
        return visit;
    }

    @Override
    public double definedScore(int plane) {
        double sum = 0;
        for (int i = 0; i < rows.entries(row); i++) {
            sum += (double) rows.values()[rows.firstValue(row) + i]
                    * pairs[2 * rows.columns()[rows.firstColumn(row) + i]];
        }
        return sum + source.bias[0];
    }

    @Override
    public void add(int plane, float amount) {
        int[] columns = rows.columns();
        float[] values = rows.values();
        int entries = rows.entries(row), column = rows.firstColumn(row), value = rows.firstValue(row);
        for (int i = 0; i < entries; i++) {
            int pos = 2 * columns[column + i];
            pairs[pos] += amount * (values[value + i] * pairs[pos + 1] * pairs[pos + 1]);
        }
        source.bias[0] += amount * scale.bias();
    }

    @Override
    public void load() {
        for (int column = 0; column < source.width; column++) {
            pairs[2 * column] = source.values[column];
            pairs[2 * column + 1] = scale.inverse(column);
        }
    }

    @Override
    public void store() {
        for (int column = 0; column < source.width; column++) {
            source.values[column] = pairs[2 * column];
        }
    }
}
