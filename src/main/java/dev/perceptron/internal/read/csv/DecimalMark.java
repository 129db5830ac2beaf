package dev.perceptron.internal.read.csv;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.ReadContext;

/** Finds the one decimal mark that a table uses, point or comma. */
final class DecimalMark {
    /** The sample has no fraction, so the first one in the file decides. */
    static final char UNKNOWN = 0;

    private DecimalMark() {}

    static char of(CsvHead head, boolean[] isNumber, ReadContext context) throws BadFileException {
        boolean hasSemicolons = head.dialect.delimiter() == Delimiter.SEMICOLON;
        for (int column = 0; column < isNumber.length && hasSemicolons; column++) {
            String doubtful = isNumber[column] ? doubtfulPoint(head, column) : "";
            if (!doubtful.isEmpty()) {
                throw context.bad(
                        "in column " + Messages.quote(head.names.get(column)) + ", the point in " + doubtful
                                + " could mark thousands or decimals; save the file without thousands separators, or with commas between its cells");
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
        // Semicolons go with decimal commas; elsewhere 1,234 alone proves nothing.
        if (hasSemicolons) {
            return commas && !(points && maybeThousands) ? ',' : points ? '.' : UNKNOWN;
        }
        return commas && !maybeThousands ? ',' : '.';
    }

    /** Returns a cell of a column with both 950 and 1.200 in it, and no point but before three digits; else "". */
    private static String doubtfulPoint(CsvHead head, int column) {
        String dotted = "";
        boolean plain = false;
        for (Line line : head.sample) {
            String cell = line.cell(column);
            if (cell.indexOf('.') >= 0 && !cell.matches("[-+]?[1-9]\\d{0,2}(\\.\\d{3})+")) {
                return "";
            }
            dotted = cell.indexOf('.') >= 0 ? cell : dotted;
            plain |= Numbers.whole(cell, 3) > 9;
        }
        return plain ? dotted : "";
    }
}
