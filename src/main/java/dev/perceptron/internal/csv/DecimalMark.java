package dev.perceptron.internal.csv;

import dev.perceptron.internal.csv.Delimiter.Line;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;

/** Parses a table's numbers with the one decimal mark that it uses, point or comma. */
final class DecimalMark {
    private static final char UNKNOWN = 0;

    private char mark;
    private char[] copy = new char[32];

    DecimalMark(CsvHead head, boolean[] isNumber) {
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
        if (head.delimiter == Delimiter.SEMICOLON) {
            mark = commas && !(points && maybeThousands) ? ',' : points ? '.' : UNKNOWN;
        } else {
            mark = commas && !maybeThousands ? ',' : '.';
        }
    }

    /** Returns a cell of a column with both 950 and 1.200 in it, and no point but before three digits; else "". */
    static String doubtfulPoint(CsvHead head, int column) {
        String dotted = "";
        boolean plain = false;
        for (Line line : head.sample) {
            String cell = line.cell(column);
            if (cell.indexOf('.') >= 0 && !cell.matches("[-+]?[1-9]\\d{0,2}(\\.\\d{3})+")) {
                return "";
            }
            dotted = cell.indexOf('.') >= 0 ? cell : dotted;
            plain |= Numbers.whole(cell.toCharArray(), 0, cell.length(), 3) > 9;
        }
        return plain ? dotted : "";
    }

    boolean isComma() {
        return mark == ',';
    }

    /** As {@link Numbers#parse}; a number with the other mark is not a number. */
    float parse(char[] text, int from, int to) {
        if (mark == '.') {
            return Numbers.parse(text, from, to);
        }
        if (copy.length < to - from) {
            copy = new char[to - from];
        }
        char found = UNKNOWN;
        for (int i = from; i < to; i++) {
            found = text[i] == ',' || text[i] == '.' ? text[i] : found;
            copy[i - from] = text[i] == ',' ? '.' : text[i];
        }
        float value = Numbers.parse(copy, 0, to - from);
        if (mark == UNKNOWN && !Float.isNaN(value)) {
            mark = found;
        }
        return found == UNKNOWN || found == mark ? value : Float.NaN;
    }
}
