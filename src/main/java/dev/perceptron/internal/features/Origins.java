package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.Row;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;

/** Per-column offsets, which are subtracted from a table's numbers before those are rounded to floats. */
public final class Origins {
    private final int[] features;
    private final double[] origins;
    private final Columns columns;
    private final int width;

    public Origins(Columns columns) {
        this.columns = columns;
        width = columns.width();
        List<Columns.Column> all = columns instanceof Columns.Table table ? table.columns() : List.of();
        int[] found = new int[all.size()];
        double[] values = new double[all.size()];
        int count = 0;
        int feature = 0;
        for (Columns.Column column : all) {
            if (column.origin() != 0) {
                found[count] = feature;
                values[count++] = column.origin();
            }
            feature += column.features();
        }
        features = Arrays.copyOf(found, count);
        origins = Arrays.copyOf(values, count);
    }

    /**
     * Chooses a column's origin from its first {@code count} values. The origin is the first value if rounding to float
     * loses more than a thousandth of the values' range, or if they are all equal and over 2²⁴ in magnitude. Otherwise
     * it is 0, as it always is if the range exceeds a thousandth of the first value.
     */
    public static double choose(int count, IntToDoubleFunction values) {
        DoubleSummaryStatistics range = new DoubleSummaryStatistics();
        double first = 0;
        double loss = 0;
        for (int row = 0; row < count; row++) {
            double value = values.applyAsDouble(row);
            if (Float.isFinite((float) value)) {
                if (range.getCount() == 0) {
                    first = value;
                }
                range.accept(value);
                loss = Math.max(loss, Math.abs(value - (float) value));
            }
            if (range.getMax() - range.getMin() > Math.abs(first) / 1000) {
                return 0;
            }
        }
        double spread = range.getMax() - range.getMin();
        return (spread > 0 ? loss > spread / 1000 : Math.abs(first) > 0x1p24) ? first : 0;
    }

    /** Returns the origin of every feature. */
    public double[] all() {
        double[] all = new double[width];
        addTo(all);
        return all;
    }

    public boolean exist() {
        return features.length > 0;
    }

    /**
     * Subtracts the origins from a row of raw floats. Throws if a feature has an origin and passes {@code matters},
     * because the caller's rounding to float has already lost the differences between that feature's values.
     */
    public void subtractFrom(Row row, IntPredicate matters) {
        for (int feature : features) {
            if (matters.test(feature)) {
                throw new IllegalArgumentException("a float is too coarse for '" + columns.name(feature)
                        + "', whose values are large and differ little; give the model a table, or a record as a Map");
            }
        }
        addMultiple(row, -1);
    }

    public void addTo(Row row) {
        addMultiple(row, 1);
    }

    public void addTo(double[] row) {
        for (int i = 0; i < features.length; i++) {
            row[features[i]] += origins[i];
        }
    }

    private void addMultiple(Row row, int sign) {
        if (exist()) {
            row.toSparse();
            row.cut(width);
            float[] values = row.toFloats(width);
            for (int i = 0; i < features.length; i++) {
                values[features[i]] = (float) (values[features[i]] + sign * origins[i]);
            }
        }
    }

    /** Returns the dot product of the origins with some weights. */
    public double dot(IntToDoubleFunction weights) {
        double sum = 0;
        for (int i = 0; i < features.length; i++) {
            sum += origins[i] * weights.applyAsDouble(features[i]);
        }
        return sum;
    }
}
