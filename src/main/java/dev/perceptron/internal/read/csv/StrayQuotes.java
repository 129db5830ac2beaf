package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.read.LineFault;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A check for multi-line quoted cells whose lines mostly look like rows of the table. Such a cell probably comes from
 * two stray quotes, which would silently swallow the rows between them.
 */
final class StrayQuotes {
    private final CsvHead head;
    private final Delimiter delimiter;

    /** Whether quoting is already established, by the model or by the header of a one-column file. */
    private final boolean trustsQuotes;

    private final BitSet numericColumns = new BitSet();

    /** For each column, its values in the sample, and also their {@link #shape}s if there are many. */
    private final List<Set<String>> values = new ArrayList<>();

    StrayQuotes(CsvHead head) {
        this.head = head;
        delimiter = head.dialect.delimiter();
        trustsQuotes = head.fullWidth == 1
                ? head.hasHeader
                : head.context.expected instanceof Columns.Table table
                        && table.dialect().quotes() != null;
        for (int column = 0; column < head.width; column++) {
            numericColumns.set(column, Line.holdsNumbers(head.sample, column));
            Set<String> seen = new HashSet<>(head.cells(column));
            if (seen.size() > Math.min(LabelSearch.FEW_CLASSES, head.sample.size() / 2)) {
                seen.addAll(seen.stream().map(StrayQuotes::shape).toList());
            }
            values.add(seen);
        }
    }

    void check(Records record) throws LineFault {
        if (trustsQuotes) {
            return;
        }
        for (int i = 0; i < record.deferred; i++) {
            String cell = record.cell(i);
            if (cell.indexOf('\n') >= 0 && (head.fullWidth == 1 || holdsRows(cell, record.columns[i]))) {
                throw new LineFault(
                        record.line,
                        ": a quote opens a cell whose lines look like rows of their own; say `quotes no` if they are, or else `quotes yes`");
            }
        }
    }

    /**
     * Returns whether most lines of a cell look like rows. The first line is compared with the columns from
     * {@code column} on, and the last with those up to it. Lines that would span only one column are not counted.
     */
    private boolean holdsRows(String cell, int column) {
        List<String> lines = cell.lines().filter(line -> !line.isBlank()).toList();
        int lead = 0;
        for (int i = 0; i < lines.size(); i++) {
            int from = i == 0 ? column : 0, to = i == lines.size() - 1 ? column + 1 : head.fullWidth;
            if (to - from > 1) {
                lead += isRow(lines.get(i), from, to, column) ? 1 : -1;
            }
        }
        return lead > 0;
    }

    /**
     * Returns whether a line looks like columns {@code from} to {@code to} of a row. The right number of delimiters is
     * not enough, since commas are common in text. Numeric columns must also hold numbers, and some cell outside the
     * {@code quoted} column must have a value or shape seen in the sample.
     */
    private boolean isRow(String line, int from, int to, int quoted) {
        if (line.indexOf(delimiter.character) < 0) {
            return false;
        }
        List<String> cells = delimiter == Delimiter.SPACES
                ? List.of(line.strip().split(" +"))
                : List.of(line.split("\\" + delimiter.character, -1));
        if (cells.size() != to - from) {
            return false;
        }
        boolean hasEvidence = false;
        for (int column = from; column < Math.min(to, head.width); column++) {
            String cell = cells.get(column - from).strip();
            if (column != quoted && !Cells.isGap(cell)) {
                if (numericColumns.get(column) && !Cells.isNumeric(cell)) {
                    return false;
                }
                hasEvidence |=
                        values.get(column).contains(cell) || values.get(column).contains(shape(cell));
            }
        }
        return hasEvidence;
    }

    /**
     * Returns a pattern for a cell: one for all numbers, and one for ids of the same form, such as A7 and B12. Other
     * text is returned unchanged.
     */
    private static String shape(String cell) {
        return Cells.isNumeric(cell)
                ? "\0"
                : cell.length() < 40 && cell.matches("\\S*\\d\\S*")
                        ? "\0" + cell.replaceAll("\\p{L}+", "a").replaceAll("\\d+", "9")
                        : cell;
    }
}
