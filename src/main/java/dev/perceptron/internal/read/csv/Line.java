package dev.perceptron.internal.read.csv;

import dev.perceptron.internal.features.Cells;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A record of the sample that is not blank, with its cells trimmed. */
record Line(long number, List<String> cells) {
    String cell(int column) {
        return column < cells.size() ? cells.get(column) : "";
    }

    int filled() {
        int filled = 0;
        for (String cell : cells) {
            filled += cell.isEmpty() ? 0 : 1;
        }
        return filled;
    }

    /** Returns the commonest number of cells, the larger on a tie. */
    static int usualWidth(List<Line> lines) {
        Map<Integer, Integer> counts = new HashMap<>();
        int usual = 0;
        for (Line line : lines) {
            int width = line.cells().size();
            int count = counts.getOrDefault(width, 0) + 1;
            counts.put(width, count);
            int lead = count - counts.getOrDefault(usual, 0);
            usual = lead > 0 || (lead == 0 && width > usual) ? width : usual;
        }
        return usual;
    }

    static boolean contains(List<Line> lines, int column, String cell) {
        for (Line line : lines) {
            if (line.cell(column).equals(cell)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether a column has numbers, and no more words than those. */
    static boolean holdsNumbers(List<Line> lines, int column) {
        int numbers = 0;
        int words = 0;
        // A long enough lead settles it, which spares the rest of a large sample.
        for (int i = 0; i < lines.size() && Math.abs(numbers - words) < 16; i++) {
            String cell = lines.get(i).cell(column);
            if (Cells.isNumeric(cell)) {
                numbers++;
            } else if (!Cells.isGap(cell)) {
                words++;
            }
        }
        return numbers > 0 && words <= numbers;
    }
}
