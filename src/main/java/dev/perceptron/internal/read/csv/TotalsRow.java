package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns.Role;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.rows.RowSource;
import java.util.List;

/**
 * Detects a spreadsheet's final row of totals. It has a word such as "Total", and a number that is the sum of its
 * column.
 */
final class TotalsRow {
    private TotalsRow() {}

    /**
     * Returns whether a file's last line is a totals row for the coded {@code rows}. The sum may be off by 0.1%, to
     * allow for rounding.
     */
    static boolean matches(String lastLine, Schema schema, RowSource rows) {
        List<Line> lines = schema.head().dialect.lines(lastLine, 2, 0);
        if (lines.size() != 1 || rows.count() < 3 || !lines.get(0).hasTotalsWord()) {
            return false;
        }
        double[] sums = new double[schema.slots()];
        rows.forEach(row -> {
            for (int slot = 0; slot < sums.length; slot++) {
                sums[slot] += Float.isNaN(row.get(slot)) ? 0 : row.get(slot);
            }
        });
        for (int column = 0; column < schema.fields().size(); column++) {
            Schema.Field field = schema.fields().get(column);
            double sum = field.role() == Role.NUMBER ? sums[field.slot()] + field.origin() * rows.count() : 0;
            if (Math.abs(sum - Cells.value(lines.get(0).cell(column))) < 1e-3 * Math.abs(sum)) {
                return true;
            }
        }
        return false;
    }
}
