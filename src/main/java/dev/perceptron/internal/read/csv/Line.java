package dev.perceptron.internal.read.csv;

import dev.perceptron.internal.features.Cells;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;

/** A record of the sample that is not blank, with its cells trimmed. */
record Line(long number, List<String> cells) {
    private static final Set<String> SUMS = Set.of(
            ("total totals totale totales totaal totalt totaux sum sums summe summa suma somme somma soma som gesamt gesamtsumme gesamtergebnis insgesamt"
                            + " yhteensä razem celkem összesen toplam итого итог всего 合计 合計 总计 總計 総計 합계")
                    .split(" "));

    /** Returns whether a short cell has a word such as "Total". */
    boolean namesSums() {
        for (String cell : cells) {
            for (StringTokenizer words = new StringTokenizer(cell.length() < 40 ? cell : "", " :.=");
                    words.hasMoreTokens(); ) {
                if (SUMS.contains(words.nextToken().toLowerCase(Locale.ROOT))) {
                    return true;
                }
            }
        }
        return false;
    }

    String cell(int column) {
        return column < cells.size() ? cells.get(column) : "";
    }

    /** Returns the number of the line after this record. */
    long next() {
        long next = number + 1;
        for (String cell : cells) {
            for (int at = cell.indexOf('\n'); at >= 0; at = cell.indexOf('\n', at + 1)) {
                next++;
            }
        }
        return next;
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
