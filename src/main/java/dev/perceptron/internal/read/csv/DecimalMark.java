package dev.perceptron.internal.read.csv;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.ReadContext;

/** Detects whether a table's decimal mark is a point or a comma. */
final class DecimalMark {
    /** The sample has no decimal mark. Either is then accepted, but the file must not mix them. */
    static final char UNKNOWN = 0;

    private DecimalMark() {}

    static char of(CsvHead head, boolean[] isNumber, ReadContext context) throws BadFileException {
        boolean hasSemicolons = head.dialect.delimiter() == Delimiter.SEMICOLON;
        if (hasSemicolons) {
            for (int column = 0; column < isNumber.length; column++) {
                String ambiguous = isNumber[column] ? ambiguousPoint(head, column) : "";
                if (!ambiguous.isEmpty()) {
                    throw context.error(
                            "in column " + Messages.quote(head.names.get(column)) + ", the point in " + ambiguous
                                    + " could mark thousands or decimals; save the file without thousands separators, or with commas between its cells");
                }
            }
        }
        boolean points = false;
        boolean commas = false;
        boolean maybeThousands = true;
        for (Line line : head.sample) {
            for (int column = 0; column < isNumber.length; column++) {
                String cell = isNumber[column] ? line.cell(column) : "";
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
     * Returns a cell whose point may be a thousands separator, or "". That is so if a column mixes cells like 950 and
     * 1.200, and every point in it is followed by exactly three digits.
     */
    private static String ambiguousPoint(CsvHead head, int column) {
        String dotted = "";
        boolean plain = false;
        for (Line line : head.sample) {
            String cell = line.cell(column);
            if (cell.indexOf('.') >= 0) {
                if (!cell.matches("[-+]?[1-9]\\d{0,2}(\\.\\d{3})+")) {
                    return "";
                }
                dotted = cell;
            }
            plain |= Numbers.whole(cell, 3) > 9;
        }
        return plain ? dotted : "";
    }
}
