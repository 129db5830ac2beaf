package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.read.LineFault;
import dev.perceptron.internal.read.ReadContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Refuses a quoted cell whose lines are mostly shaped like rows of the table, since two stray quotes would swallow the rows between them. */
final class StrayQuotes {
    private final CsvHead head;
    private final Delimiter delimiter;
    private final boolean isSettled;
    private final BitSet numbers = new BitSet();
    private final List<Set<String>> values = new ArrayList<>();

    StrayQuotes(CsvHead head, ReadContext context) {
        this.head = head;
        delimiter = head.dialect.delimiter();
        isSettled = head.fullWidth == 1
                ? head.hasHeader
                : context.expected instanceof Columns.Table table
                        && table.dialect().quotes() != null;
        for (int column = 0; column < head.width; column++) {
            numbers.set(column, Line.holdsNumbers(head.sample, column));
            values.add(new HashSet<>());
            for (Line line : head.sample) {
                values.get(column).add(line.cell(column));
            }
            boolean areFew = values.get(column).size() <= Math.min(LabelSearch.FEW_CLASSES, head.sample.size() / 2);
            values.get(column)
                    .addAll(
                            areFew
                                    ? List.of()
                                    : values.get(column).stream()
                                            .map(StrayQuotes::shape)
                                            .toList());
        }
    }

    void check(Records record) throws LineFault {
        for (int i = 0; i < record.waiting && !isSettled; i++) {
            String cell = record.cell(i);
            if (cell.indexOf('\n') >= 0 && (head.fullWidth == 1 || holdsRows(cell, record.columns[i]))) {
                throw new LineFault(
                        record.line,
                        ": a quote opens a cell whose lines look like rows of their own; say `quotes no` if they are, or else `quotes yes`");
            }
        }
    }

    /** The first line would be the end of a row, from the cell's column on, and the last the start of one. Only lines that need a delimiter count. */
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

    /** Commas are common in text, so a row must also have its numbers in place, and beside the text a known value, or one of the shape that a column of many values has. */
    private boolean isRow(String line, int from, int to, int quoted) {
        if (line.indexOf(delimiter.character) < 0) {
            return false;
        }
        List<String> cells = delimiter == Delimiter.SPACES
                ? List.of(line.strip().split(" +"))
                : List.of(line.split("\\" + delimiter.character, -1));
        boolean hasEvidence = false;
        for (int column = from; column < Math.min(to, head.width) && cells.size() == to - from; column++) {
            String cell = cells.get(column - from).strip();
            if (column != quoted && !Cells.isGap(cell)) {
                if (numbers.get(column) && !Cells.isNumeric(cell)) {
                    return false;
                }
                hasEvidence |=
                        values.get(column).contains(cell) || values.get(column).contains(shape(cell));
            }
        }
        return hasEvidence;
    }

    /** Returns what is the same for all numbers, and for ids such as A7 and B12. */
    private static String shape(String cell) {
        return Cells.isNumeric(cell)
                ? "\0"
                : cell.length() < 40 && cell.matches("\\S*\\d\\S*")
                        ? "\0" + cell.replaceAll("\\p{L}+", "a").replaceAll("\\d+", "9")
                        : cell;
    }
}
