package dev.perceptron.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A text table with aligned columns. All rows have the same number of cells. */
final class Table {
    private final int textColumns;
    private final List<List<String>> rows = new ArrayList<>();

    /** Creates a table whose first {@code textColumns} columns are aligned left, and the rest right. */
    Table(int textColumns) {
        this.textColumns = textColumns;
    }

    /** Adds a row. Each cell is shown as its {@code toString()}. */
    Table row(Object... cells) {
        rows.add(Stream.of(cells).map(Object::toString).toList());
        return this;
    }

    /** Adds a row that has a heading before its other cells. */
    Table headedRow(String heading, List<?> cells) {
        return row(Stream.concat(Stream.of(heading), cells.stream()).toArray());
    }

    /** Returns the lines of the table, each with its line break. */
    @Override
    public String toString() {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int c = 0; c < row.size(); c++) {
                widths[c] = Math.max(widths[c], row.get(c).length());
            }
        }
        StringBuilder table = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int c = 0; c < row.size(); c++) {
                String padding = " ".repeat(widths[c] - row.get(c).length());
                line.append(c == 0 ? "" : "  ").append(c < textColumns ? row.get(c) + padding : padding + row.get(c));
            }
            table.append(Text.printable(line.toString()).stripTrailing()).append('\n');
        }
        return table.toString();
    }
}
