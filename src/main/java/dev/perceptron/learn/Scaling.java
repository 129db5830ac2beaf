package dev.perceptron.learn;

import dev.perceptron.data.Columns;
import dev.perceptron.rows.ColumnSet;
import dev.perceptron.rows.Row;
import dev.perceptron.rows.RowScan;
import dev.perceptron.rows.Rows;
import dev.perceptron.rows.Step;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The way from raw input to what a model's weights meet: unused columns of very wide data go, gaps are filled and
 * centres subtracted. The divisors leave the rows alone, and go into the update instead.
 */
final class Scaling {
    /** Under this width, an array per column costs too little to be worth renumbering. */
    private static final int WIDE = 1 << 16;

    /**
     * A Gaussian kernel finds distances from squared lengths, in float. A column whose squared mean is this many times
     * the usual variance would drown them, so it is centred under any scale, which moves no distance.
     */
    private static final double SWAMPS = 1e4;

    private final int rawWidth;
    private final @Nullable ColumnSet kept;
    private final float[] fills;
    private final float[] centres;
    private final int[] centred;
    private final float[] inverses;

    /** Each array has one element per kept column, or none at all. */
    private Scaling(int rawWidth, @Nullable ColumnSet kept, float[] fills, float[] centres, float[] inverses) {
        this.rawWidth = rawWidth;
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
        this.centres = count == 0 ? new float[0] : centres;
    }

    /** Learns from the training rows. */
    static Scaling learn(RowScan rows, Columns columns, Options options) {
        boolean isTable = columns instanceof Columns.Table;
        ColumnSet used = columns.width() > WIDE && !isTable ? ColumnSet.usedBy(rows, columns.width()) : null;
        boolean renumbers = used != null && used.size() > 0 && used.size() < columns.width() / 4;
        return learn(rows, columns, options, renumbers ? used : null);
    }

    /** Learns from the first rows of many, and so keeps a place for every column. */
    static Scaling learnFromSample(RowScan rows, Columns columns, Options options) {
        return learn(rows, columns, options, null);
    }

    private static Scaling learn(RowScan rows, Columns columns, Options options, @Nullable ColumnSet kept) {
        float[] none = {};
        Scaling plain = new Scaling(columns.width(), kept, none, none, none);
        boolean auto = !options.isOn(Option.SCALE);
        boolean isTable = columns instanceof Columns.Table;
        boolean isGaussian = options.kernel() == KernelType.RBF;
        if (!auto && !isTable && !isGaussian) {
            return plain;
        }
        int width = plain.width();
        ColumnStatistics raw = plain.statistics(rows);
        float[] fills = new float[isTable ? width : 0];
        float[] centres = new float[auto || isGaussian ? width : 0];
        double swamping = SWAMPS * raw.totalVariance() / width;
        for (int column = 0; column < width; column++) {
            double mean = raw.mean(column);
            if (isTable) {
                fills[column] = (float) mean;
            }
            boolean matters = auto ? raw.variance(column) > 0 : isGaussian && mean * mean > swamping;
            if (matters && mean * mean > 9 * raw.variance(column)) {
                centres[column] = (float) mean;
            }
        }
        Scaling moved = new Scaling(columns.width(), kept, fills, centres, none);
        return auto ? moved.withInverses(moved.inverseDivisors(rows, raw)) : moved;
    }

    /** Returns 1 over the root mean square of each column's non-zero values, once filled and centred. */
    private float[] inverseDivisors(RowScan rows, ColumnStatistics raw) {
        int[] offCentre = new int[centres.length];
        if (centred.length > 0) {
            rows.forEach(row -> {
                apply(row);
                int entries = row.toSparse();
                for (int i = 0; i < entries; i++) {
                    offCentre[row.columns()[i]]++;
                }
            });
        }
        float[] result = new float[width()];
        for (int column = 0; column < result.length; column++) {
            if (raw.variance(column) > 0) {
                double squares = raw.squaresAround(column, centre(column));
                double count = centre(column) == 0 ? raw.nonZero(column) : offCentre[column];
                if (centre(column) == 0 && raw.mean(column) != 0) {
                    int filled = raw.rows() - raw.present(column);
                    squares += filled * raw.mean(column) * raw.mean(column);
                    count += filled;
                }
                result[column] = reciprocal(Math.sqrt(squares / count));
            }
        }
        return result;
    }

    /** Returns 1 over a divisor, small enough that a weight has room to grow. */
    static float reciprocal(double divisor) {
        return (float) Math.min(1e30, 1 / divisor);
    }

    /**
     * Returns this scaling for training on further rows. A column that has had no spread, and so has no weight, gets a
     * place and a divisor from them; every other column stays as it is.
     */
    Scaling extendedBy(RowScan rows) {
        RowScan cut = action -> rows.forEach(row -> {
            cut(row);
            action.accept(row);
        });
        Scaling wider = kept == null ? this : over(kept.plus(ColumnSet.usedBy(cut, rawWidth)));
        if (IntStream.range(0, wider.inverses.length).noneMatch(column -> wider.inverses[column] == 0)) {
            return wider;
        }
        ColumnStatistics fresh = wider.statistics(rows);
        float[] completed = wider.inverses.clone();
        for (int column = 0; column < completed.length; column++) {
            if (completed[column] == 0 && fresh.variance(column) > 0) {
                completed[column] = reciprocal(Math.sqrt(fresh.squaresAround(column, 0) / fresh.nonZero(column)));
            }
        }
        return wider.withInverses(completed);
    }

    private Scaling over(ColumnSet more) {
        float[][] arrays = {fills, centres, inverses};
        for (int a = 0; a < arrays.length; a++) {
            float[] old = arrays[a];
            arrays[a] = new float[old.length == 0 ? 0 : more.size()];
            for (int column = 0; column < old.length; column++) {
                arrays[a][more.number(rawColumn(column))] = old[column];
            }
        }
        return new Scaling(rawWidth, more, arrays[0], arrays[1], arrays[2]);
    }

    private ColumnStatistics statistics(RowScan rows) {
        RowScan selected = action -> rows.forEach(row -> {
            select(row);
            action.accept(row);
        });
        return new ColumnStatistics(selected, width());
    }

    /** Returns the place of a raw column that has one. */
    int column(int rawColumn) {
        return kept == null ? rawColumn : kept.number(rawColumn);
    }

    Scaling withInverses(float[] replacement) {
        return new Scaling(rawWidth, kept, fills, centres, replacement);
    }

    static Scaling restore(int rawWidth, ModelState.Inputs saved) {
        int[] columns = saved.kept();
        int width = columns.length == 0 ? rawWidth : columns.length;
        for (float[] array : new float[][] {saved.fills(), saved.centres(), saved.inverses()}) {
            ModelState.require(array.length == 0 || array.length == width, "the scaling does not match the columns");
        }
        return new Scaling(
                rawWidth,
                columns.length == 0 ? null : ColumnSet.of(columns, rawWidth),
                saved.fills().clone(),
                saved.centres().clone(),
                saved.inverses().clone());
    }

    ModelState.Inputs save() {
        int[] columns = IntStream.range(0, kept == null ? 0 : width())
                .map(this::rawColumn)
                .toArray();
        return new ModelState.Inputs(columns, fills.clone(), centres.clone(), inverses.clone());
    }

    /** Returns the number of columns that have weights. */
    int width() {
        return kept == null ? rawWidth : kept.size();
    }

    int rawColumn(int column) {
        return kept == null ? column : kept.member(column);
    }

    float centre(int column) {
        return centres.length == 0 ? 0 : centres[column];
    }

    /** Returns 1 over a column's own divisor: 0 for a constant column, and 1 if all columns share a divisor. */
    float inverse(int column) {
        return inverses.length == 0 ? 1 : inverses[column];
    }

    Step step(Options options) {
        return new Step(inverses.length == 0 ? null : inverses, options.biasStep());
    }

    /** Returns whether {@link #apply} would leave all of these rows as they are. */
    boolean leavesAlone(Rows rows) {
        return kept == null && centred.length == 0 && rows.width() == rawWidth && !rows.hasGaps();
    }

    /** Turns a raw row into the row that the weights meet. */
    void apply(Row row) {
        select(row);
        if (row.isBytes() && centred.length == 0) {
            return;
        }
        if (row.isSparse()) {
            fill(row.values(), row.size(), row.columns());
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
    }

    /** Turns a raw row into the sparse row that a kernel meets, which carries the columns' own divisors too. */
    void applyAndDivide(Row row) {
        apply(row);
        int entries = row.toSparse();
        if (inverses.length > 0) {
            for (int i = 0; i < entries; i++) {
                row.values()[i] *= inverses[row.columns()[i]];
            }
        }
        row.tidy();
    }

    private void cut(Row row) {
        if (row.isSparse() || row.size() != rawWidth) {
            row.toSparse();
            row.cut(rawWidth);
        }
    }

    private void select(Row row) {
        cut(row);
        if (kept != null) {
            kept.renumber(row);
        }
    }

    private void fill(float[] values, int count, int @Nullable [] columns) {
        for (int i = 0; i < count; i++) {
            if (Float.isNaN(values[i])) {
                int column = columns == null ? i : columns[i];
                if (fills.length == 0) {
                    throw new IllegalArgumentException("feature " + rawColumn(column)
                            + " has a gap, and only a model trained on a CSV file has values to fill gaps with");
                }
                values[i] = fills[column];
            }
        }
    }
}
