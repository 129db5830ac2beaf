package dev.perceptron.internal.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works on {@link Weights} in place, where each column's lie side by side: an entry of a sparse row costs one cache line
 * for all planes. It also serves single dense rows, which do not repay a copy of the weights.
 */
public sealed class ColumnMajorScorer extends LinearScorer permits SparseScorer {
    final Weights weights;
    private final UpdateSums sums;
    private final UpdateScale scale;
    private final Routines routines;
    private final @Nullable RowSource rows;
    private final Row buffer = new Row();
    private int[] allColumns = {};

    // The current row.
    private int[] columns = {};
    private float[] values = {};
    private int firstColumn;
    private int firstValue;
    private int entries;
    private boolean isDense;

    /** The {@link Magnitude} of the largest weight that an update has left; noted here to spare a second walk. */
    int largest;

    /** Without {@code rows}, each row is handed over in a buffer. */
    public ColumnMajorScorer(@Nullable RowSource rows, Trainable model, Routines routines) {
        super(model.weights().planes);
        this.rows = rows;
        this.routines = routines;
        weights = model.weights();
        sums = model.sums();
        scale = model.scale();
    }

    @Override
    public void moveTo(Visits visits, int visit) {
        if (rows instanceof SparseRows sparse) {
            pointAt(sparse, visits.order[visit]);
            computeDefinedScores();
        } else {
            Objects.requireNonNull(rows).read(visits.order[visit], buffer);
            moveTo(buffer);
        }
    }

    final void pointAt(SparseRows sparse, int row) {
        columns = sparse.columns();
        values = sparse.values();
        firstColumn = sparse.firstColumn(row);
        firstValue = sparse.firstValue(row);
        entries = sparse.entries(row);
    }

    /** Makes a buffer the current row. */
    public final void moveTo(Row row) {
        isDense = !row.isSparse();
        entries = row.size();
        if (isDense && allColumns.length < entries) {
            allColumns = new int[entries];
            Arrays.setAll(allColumns, column -> column);
        }
        columns = isDense ? allColumns : row.columns();
        values = isDense ? row.toFloats(entries) : row.values();
        if (isDense && count == 1 && routines.lanes() > 1 && entries >= 4 * routines.lanes()) {
            scores[0] = routines.dense().dot(values, 0, weights.values, 0, entries) + weights.bias[0];
            double absDot = routines.dense().absDot(values, 0, weights.values, 0, entries) + Math.abs(weights.bias[0]);
            errorBound = RoundingBound.of(absDot, RoundingBound.errorPerAbsDot(entries, routines), entries);
        } else {
            computeDefinedScores();
        }
    }

    final void computeDefinedScores() {
        errorBound = 0;
        float[] table = weights.values;
        if (count == 1) {
            double sum = 0;
            for (int i = 0; i < entries; i++) {
                sum += (double) values[firstValue + i] * table[columns[firstColumn + i]];
            }
            scores[0] = sum + weights.bias[0];
            return;
        }
        routines.block().combine(columns, firstColumn, values, firstValue, entries, table, count, scores);
        for (int plane = 0; plane < count; plane++) {
            scores[plane] += weights.bias[plane];
        }
    }

    @Override
    public double definedScore(int plane) {
        if (errorBound > 0) {
            computeDefinedScores();
        }
        return scores[plane];
    }

    @Override
    public final void add(int plane, float amount, long visits) {
        move(plane, amount, (double) amount * visits);
    }

    @Override
    public final void addToSums(int plane, double amount) {
        move(plane, 0f, amount);
    }

    private void move(int plane, float amount, double sumAmount) {
        float[] inverses = scale.inverses();
        if (!isDense || count > 1) {
            moveEntries(plane, amount, sumAmount);
        } else if (inverses == null) {
            routines.dense().axpy(amount, values, 0, weights.values, 0, entries);
            routines.dense().axpy(sumAmount, values, 0, sums.values, 0, sums.areKept() ? entries : 0);
        } else {
            routines.dense().addScaled(amount, values, 0, inverses, 0, weights.values, 0, entries);
            routines.dense().addScaled(sumAmount, values, 0, inverses, 0, sums.values, 0, sums.areKept() ? entries : 0);
        }
        weights.bias[plane] += amount * scale.bias();
        if (sums.areKept()) {
            sums.bias[plane] += sumAmount * scale.bias();
        }
    }

    /** One walk for the weights and their sums, so that the cache misses of both overlap. */
    private void moveEntries(int plane, float amount, double sumAmount) {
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
            if (sumValues.length > 0) {
                sumValues[column * count + plane] += sumAmount * delta;
            }
        }
        largest = top;
    }

    @Override
    public final void flush() {}
}
