package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The transformation from raw features to the row that is multiplied with a model's weights. It drops the unused
 * columns of very wide data, applies TF-IDF to terms, fills gaps and subtracts centres. The divisors are not applied to
 * the row, but folded into the update (see {@link UpdateScale}). {@link ScalingFit} learns a scaling.
 */
public final class Scaling implements Serializable {
    private static final long serialVersionUID = 1;
    private static final float[] NONE = {};

    final int rawWidth;
    final Scale scale;

    /** The raw columns that have weights; null if all do. */
    final @Nullable ColumnSet kept;

    // Each of these three arrays is either empty or has an element for every column that has weights.
    public final float[] fills;
    public final float[] centres;

    /** 1 / divisor for each column; 0 for a column that has been constant, whose weights therefore stay 0. */
    public final float[] inverses;

    public final WordWeights words;

    /** The columns whose centre is not 0, in ascending order. */
    private final int[] centred;

    public Scaling(
            int rawWidth,
            Scale scale,
            @Nullable ColumnSet kept,
            WordWeights words,
            float[] fills,
            float[] centres,
            float[] inverses) {
        this.words = words;
        this.rawWidth = rawWidth;
        this.scale = scale;
        this.kept = kept;
        this.fills = fills;
        this.inverses = inverses;
        int count = 0;
        int[] found = new int[centres.length];
        for (int column = 0; column < centres.length; column++) {
            if (centres[column] != 0) {
                found[count++] = column;
            }
        }
        centred = Arrays.copyOf(found, count);
        this.centres = count == 0 ? NONE : centres;
    }

    /**
     * Returns a copy with new columns, in which each of the first {@code count} columns has moved to
     * {@code target(column)}.
     */
    Scaling moved(
            int newRawWidth, @Nullable ColumnSet newKept, WordWeights newWords, int count, IntUnaryOperator target) {
        int newWidth = newKept == null ? newRawWidth : newKept.size();
        UnaryOperator<float[]> move = old -> {
            float[] moved = new float[old.length == 0 ? 0 : newWidth];
            for (int column = 0; column < Math.min(count, old.length); column++) {
                moved[target.applyAsInt(column)] = old[column];
            }
            return moved;
        };
        return new Scaling(
                newRawWidth, scale, newKept, newWords, move.apply(fills), move.apply(centres), move.apply(inverses));
    }

    Scaling with(float[] newCentres, float[] newInverses) {
        return new Scaling(rawWidth, scale, kept, words, fills, newCentres, newInverses);
    }

    /** Returns the number of columns that have weights. */
    public int width() {
        return kept == null ? rawWidth : kept.size();
    }

    public boolean keepsAllColumns() {
        return kept == null;
    }

    public int rawColumn(int column) {
        return kept == null ? column : kept.member(column);
    }

    /** Returns a raw column's index among the columns that have weights. It must be one of those. */
    public int column(int rawColumn) {
        return kept == null ? rawColumn : kept.number(rawColumn);
    }

    public float centre(int column) {
        return centres.length == 0 ? 0 : centres[column];
    }

    /** Returns 1 / divisor for a column, or 1 if all columns share a divisor. */
    public float inverse(int column) {
        return inverses.length == 0 ? 1 : inverses[column];
    }

    /** Returns whether a raw column of a table can have a non-zero weight. A constant column cannot. */
    public boolean canHaveWeight(int rawColumn) {
        return inverse(column(rawColumn)) != 0;
    }

    /** Returns the divisor that all columns share. */
    public double divisor() {
        return scale.divisor();
    }

    /**
     * Returns the step sizes of an update. A shared divisor d multiplies the bias's step by d², instead of dividing the
     * weights' steps by d², so that integer rows give integer weights.
     */
    public UpdateScale updateScale() {
        return new UpdateScale(inverses.length == 0 ? null : inverses, divisor() * divisor());
    }

    /** Returns whether {@link #apply} changes even a row that has the right width and no gap. */
    public boolean changesValues() {
        return kept != null || words.exist() || centred.length > 0;
    }

    /** Returns a view of the rows after {@link #apply}, or the rows themselves if that would change none. */
    public RowSource applied(Rows rows) {
        return changesValues() || rows.width() != rawWidth || rows.hasGaps() ? rows.map(width(), this::apply) : rows;
    }

    /** Like {@link #applied}, but only with the steps of {@link #select}. */
    RowSource selected(Rows rows) {
        return kept != null || words.exist() || rows.width() != rawWidth ? rows.map(width(), this::select) : rows;
    }

    /** Transforms a raw row in place: selects its columns, applies TF-IDF, fills gaps and subtracts centres. */
    public void apply(Row row) {
        select(row);
        if (row.isComplete() && centred.length == 0) {
            return;
        }
        if (row.isSparse()) {
            if (fill(row.values(), row.size(), row.columns())) {
                row.tidy(); // a fill may be 0
            }
            if (centred.length > 0) {
                row.subtract(centred, centres);
            }
        } else {
            float[] values = row.toFloats(rawWidth);
            fill(values, rawWidth, null);
            for (int column = 0; column < centres.length; column++) {
                values[column] -= centres[column];
            }
        }
        if (centred.length > 0) {
            requireFinite(row.isSparse() ? row.values() : row.toFloats(rawWidth), row.size());
        }
    }

    /** Like {@link #apply}, but also divides by the per-column divisors and makes the row sparse, for a kernel. */
    public void applyAndDivide(Row row) {
        apply(row);
        int entries = row.toSparse();
        if (inverses.length > 0) {
            for (int i = 0; i < entries; i++) {
                row.values()[i] *= inverses[row.columns()[i]];
            }
        }
        requireFinite(row.values(), entries);
        row.tidy();
    }

    /** Drops the columns that have no weights, renumbers the rest, and applies TF-IDF to the terms. */
    private void select(Row row) {
        if (row.isSparse() || row.size() != rawWidth) {
            row.toSparse();
            row.cut(rawWidth);
        }
        if (kept != null) {
            kept.renumber(row);
        }
        words.apply(row);
    }

    /** Replaces each NaN with its column's fill, and returns whether there was any. A dense row has null columns. */
    private boolean fill(float[] values, int count, int @Nullable [] columns) {
        boolean filled = false;
        for (int i = 0; i < count; i++) {
            if (Float.isNaN(values[i])) {
                int column = columns == null ? i : columns[i];
                if (fills.length == 0) {
                    throw new IllegalArgumentException("feature " + rawColumn(column)
                            + " has a gap, and only a model trained on a CSV file has values to fill gaps with");
                }
                values[i] = fills[column];
                filled = true;
            }
        }
        return filled;
    }

    private static void requireFinite(float[] values, int count) {
        for (int i = 0; i < count; i++) {
            if (Math.abs(values[i]) > Float.MAX_VALUE) {
                throw new IllegalArgumentException(
                        "a value is so far from those in training that it overflows a float once scaled");
            }
        }
    }
}
