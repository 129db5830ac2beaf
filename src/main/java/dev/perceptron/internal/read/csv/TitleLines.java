package dev.perceptron.internal.read.csv;

import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.read.TextInput;
import java.util.Arrays;
import java.util.List;

/** Finds the comments and titles above a table. */
final class TitleLines {
    static final int SAMPLE_CELLS = 20_000;
    private static final int MOST_TITLES = 20;

    private TitleLines() {}

    static int comments(String head) {
        return (int) head.lines()
                .takeWhile(line -> line.isBlank() || isComment(line))
                .count();
    }

    /** Returns the first lines below the comments. The last comment counts if it may be a header that numpy.savetxt wrote. */
    static List<Line> uncommented(Dialect dialect, String head, int most) {
        int comments = comments(head);
        List<Line> lines = dialect.lines(blanked(head, comments), most, SAMPLE_CELLS);
        for (Line last :
                comments == 0 || lines.isEmpty() ? List.<Line>of() : dialect.lines(blanked(head, comments - 1), 1, 0)) {
            int cells =
                    last.cells().size() - (last.cell(0).equals("#") && dialect.delimiter() == Delimiter.SPACES ? 1 : 0);
            if (last.number() == comments
                    && cells == Line.usualWidth(lines)
                    && cells > 1
                    && (!last.cell(0).startsWith("# ")
                            || lines.get(0).cells().stream().anyMatch(Cells::isNumeric))) {
                lines.add(0, last);
            }
        }
        return lines;
    }

    /** Returns some lines, from the one on that would be the header in a dialect. */
    static List<Line> fromFirstFullLine(Dialect dialect, String head) {
        List<Line> lines = uncommented(dialect, head, Dialect.LINES_TO_JUDGE);
        return lines.subList(firstFullLine(lines, Line.usualWidth(lines)), lines.size());
    }

    static boolean isComment(String line) {
        return line.startsWith("#") || line.startsWith("% ") || line.startsWith("//");
    }

    /** Empties the first lines, which keeps the numbers of the others. */
    static String blanked(String head, int lines) {
        return lines == 0 ? head : "\n".repeat(lines) + head.substring(TextInput.endOfLines(head, lines));
    }

    /** Returns the first line that has about as many cells as the table, and over half as many filled as most lines have. */
    static int firstFullLine(List<Line> lines, int usual) {
        int[] filled = new int[lines.size()];
        for (int i = 0; i < filled.length; i++) {
            filled[i] = Math.min(usual, lines.get(i).filled());
        }
        Arrays.sort(filled);
        int fullest = filled.length == 0 ? 0 : filled[filled.length * 4 / 5];
        for (int i = 0; i < Math.min(MOST_TITLES, lines.size()); i++) {
            Line line = lines.get(i);
            if (line.cells().size() >= usual - 1 && line.filled() > fullest / 2 && !isProse(lines, i, usual)) {
                return i;
            }
        }
        return 0;
    }

    /** A title with a delimiter or two in it has the wrong number of cells, and a line of words below it. */
    private static boolean isProse(List<Line> lines, int i, int usual) {
        return lines.get(i).cells().size() != usual
                && i + 2 < lines.size()
                && lines.get(i + 1).cells().stream().noneMatch(Cells::isNumeric)
                && lines.get(lines.size() - 1).cells().stream().anyMatch(Cells::isNumeric);
    }
}
