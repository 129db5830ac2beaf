package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The way from raw features to what a model's weights meet: unused columns of very wide data go, terms are weighed, gaps are filled and
 * centres subtracted. The divisors leave the rows alone, and go into the update instead. {@link ScalingFit} learns one.
 */
public final class Scaling implements Serializable {
    private static final long serialVersionUID = 1;
    private static final float[] NONE = {};

    final int rawWidth;
    final Scale scale;

    /** The raw columns that have weights; null if all do. */
    final @Nullable ColumnSet kept;

    // Each of these has an element for each column that has weights, or none at all.
    public final float[] fills;
    public final float[] centres;

    /** 1 over each column's own divisor; 0 for a column that has shown no spread, and so has no weight. */
    public final float[] inverses;

    public final WordWeights words;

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

    /** Returns a scaling of other columns, of which number {@code target(column)} is this one's {@code column}. */
    Scaling moved(
            int newRawWidth, @Nullable ColumnSet newKept, WordWeights newWords, int count, IntUnaryOperator target) {
        float[][] arrays = {fills, centres, inverses};
        for (int a = 0; a < arrays.length; a++) {
            float[] old = arrays[a];
            arrays[a] = new float[old.length == 0 ? 0 : newKept == null ? newRawWidth : newKept.size()];
            for (int column = 0; column < Math.min(count, old.length); column++) {
                arrays[a][target.applyAsInt(column)] = old[column];
            }
        }
        return new Scaling(newRawWidth, scale, newKept, newWords, arrays[0], arrays[1], arrays[2]);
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

    /** Returns the number of a raw column that has weights. */
    public int column(int rawColumn) {
        return kept == null ? rawColumn : kept.number(rawColumn);
    }

    public float centre(int column) {
        return centres.length == 0 ? 0 : centres[column];
    }

    /** Returns 1 over a column's own divisor, which is 1 if all columns share a divisor. */
    public float inverse(int column) {
        return inverses.length == 0 ? 1 : inverses[column];
    }

    /** Returns whether a raw column of a table can have a weight other than 0. One that has shown no spread cannot. */
    public boolean weighs(int rawColumn) {
        return inverse(column(rawColumn)) != 0;
    }

    /** Returns the divisor that all columns share. */
    public double divisor() {
        return scale.divisor();
    }

    /** The shared divisor goes into the bias's step, squared. Whole numbers then stay whole in the weights. */
    public UpdateScale updateScale() {
        return new UpdateScale(inverses.length == 0 ? null : inverses, divisor() * divisor());
    }

    /** Returns whether {@link #apply} changes even a row that has the right width and no gap. */
    public boolean changesValues() {
        return kept != null || words.exist() || centred.length > 0;
    }

    /** Returns raw rows as the weights meet them: themselves if {@link #apply} would change none, and else a view. */
    public RowSource applied(Rows rows) {
        return changesValues() || rows.width() != rawWidth || rows.hasGaps() ? rows.map(width(), this::apply) : rows;
    }

    /** Does the same for {@link #select}. */
    RowSource selected(Rows rows) {
        return kept != null || words.exist() || rows.width() != rawWidth ? rows.map(width(), this::select) : rows;
    }

    /** Turns a raw row into the row that the weights meet. */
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

    /** Turns a raw row into the sparse row that a kernel meets, which carries the columns' own divisors too. */
    public void applyAndDivide(Row row) {
        apply(row);
        int entries = row.toSparse();
        for (int i = 0; i < entries && inverses.length > 0; i++) {
            row.values()[i] *= inverses[row.columns()[i]];
        }
        requireFinite(row.values(), entries);
        row.tidy();
    }

    /** Drops the columns that have no weights, renumbers the rest, and weighs the terms. */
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

    /** Returns whether there was a gap. */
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
