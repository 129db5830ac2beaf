package dev.perceptron.internal.read.csv;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.read.Messages;
import java.util.List;

/** Detects whether a table's decimal mark is a point or a comma. */
final class DecimalMark {
    /** The sample has no decimal mark. Either is then accepted, but the file must not mix them. */
    static final char UNKNOWN = 0;

    private DecimalMark() {}

    /** Returns the mark that the sample's cells have in the {@code numeric} columns. */
    static char of(CsvHead head, List<Integer> numeric) throws BadFileException {
        boolean hasSemicolons = head.dialect.delimiter() == Delimiter.SEMICOLON;
        boolean points = false;
        boolean commas = false;
        boolean maybeThousands = true;
        for (int column : numeric) {
            if (hasSemicolons) {
                refuseAmbiguousPoint(head, column);
            }
            for (String cell : head.cells(column)) {
                int comma = cell.indexOf(',');
                points |= comma < 0 && cell.indexOf('.') >= 0;
                if (comma >= 0 && Cells.isNumeric(cell)) {
                    commas = true;
                    maybeThousands &= cell.matches("[-+]?[1-9]\\d{0,2}(,\\d{3})+(\\.\\d*)?");
                }
            }
        }
        // Files with semicolons usually have decimal commas. In other files, 1,234 could have a thousands separator.
        if (hasSemicolons) {
            return commas && !(points && maybeThousands) ? ',' : points ? '.' : UNKNOWN;
        }
        return commas && !maybeThousands ? ',' : '.';
    }

    /**
     * Throws if a point may be a thousands separator. That is so if a column mixes cells like 950 and
     * 1.200, and every point in it is followed by exactly three digits.
     */
    private static void refuseAmbiguousPoint(CsvHead head, int column) throws BadFileException {
        String dotted = "";
        boolean plain = false;
        for (String cell : head.cells(column)) {
            if (cell.indexOf('.') >= 0) {
                if (!cell.matches("[-+]?[1-9]\\d{0,2}(\\.\\d{3})+")) {
                    return;
                }
                dotted = cell;
            }
            plain |= Numbers.whole(cell, 3) > 9;
        }
        if (plain && !dotted.isEmpty()) {
            throw head.context.error(
                    "in column " + Messages.quote(head.names.get(column)) + ", the point in " + dotted
                            + " could mark thousands or decimals; save the file without thousands separators, or with commas between its cells");
        }
    }
}
