package dev.perceptron.internal.read.csv;

import dev.perceptron.internal.features.Cells;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;

/**
 * A non-blank record from the start of a table, with its trimmed cells.
 *
 * @param number the line that it starts on, from 1
 * @param next the line that the following record starts on; a quoted cell may span several lines
 */
record Line(long number, long next, List<String> cells) {
    private static final Set<String> TOTALS_WORDS = Set.of(
            ("total totals totale totales totaal totalt totaux sum sums summe summa suma somme somma soma som gesamt gesamtsumme gesamtergebnis insgesamt"
                            + " yhteensä razem celkem összesen toplam итого итог всего 合计 合計 总计 總計 総計 합계")
                    .split(" "));

    /** Returns whether a short cell has a word such as "Total". */
    boolean hasTotalsWord() {
        for (String cell : cells) {
            StringTokenizer words = new StringTokenizer(cell.length() < 40 ? cell : "", " :.=");
            while (words.hasMoreTokens()) {
                if (TOTALS_WORDS.contains(words.nextToken().toLowerCase(Locale.ROOT))) {
                    return true;
                }
            }
        }
        return false;
    }

    String cell(int column) {
        return column < cells.size() ? cells.get(column) : "";
    }

    /** Returns the number of non-empty cells. */
    int filled() {
        int filled = 0;
        for (String cell : cells) {
            filled += cell.isEmpty() ? 0 : 1;
        }
        return filled;
    }

    /** Returns the commonest number of cells, the larger on a tie. */
    static int modalWidth(List<Line> lines) {
        Map<Integer, Integer> counts = new HashMap<>();
        int modalWidth = 0;
        for (Line line : lines) {
            int width = line.cells().size();
            int count = counts.merge(width, 1, Integer::sum);
            int lead = count - counts.getOrDefault(modalWidth, 0);
            if (lead > 0 || (lead == 0 && width > modalWidth)) {
                modalWidth = width;
            }
        }
        return modalWidth;
    }

    /** Returns the lines that have the commonest number of cells, or none if that is below {@code minWidth}. */
    static List<Line> ofModalWidth(List<Line> lines, int minWidth) {
        int width = modalWidth(lines);
        return lines.stream()
                .filter(line -> width >= minWidth && line.cells().size() == width)
                .toList();
    }

    /** Returns a new list of the lines' cells in a column. */
    static List<String> column(List<Line> lines, int column) {
        List<String> cells = new ArrayList<>(lines.size());
        for (Line line : lines) {
            cells.add(line.cell(column));
        }
        return cells;
    }

    /** Returns whether a column has at least one number, and at least as many numbers as words. */
    static boolean holdsNumbers(List<Line> lines, int column) {
        int numbers = 0;
        int words = 0;
        for (Line line : lines) {
            if (Math.abs(numbers - words) >= 16) {
                break; // clear enough, so skip the rest of a large sample
            }
            String cell = line.cell(column);
            if (Cells.isNumeric(cell)) {
                numbers++;
            } else if (!Cells.isGap(cell)) {
                words++;
            }
        }
        return numbers > 0 && words <= numbers;
    }
}
