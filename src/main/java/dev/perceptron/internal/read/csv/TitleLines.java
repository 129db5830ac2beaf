package dev.perceptron.internal.read.csv;

import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.read.TextInput;
import java.util.Arrays;
import java.util.List;

/** Finds the comments and titles above a table. */
final class TitleLines {
    static final int SAMPLE_CELLS = 20_000;
    private static final int MAX_TITLES = 20;

    private TitleLines() {}

    /** Returns the number of comment lines and blank lines at the start. */
    static int comments(String head) {
        return (int) head.lines()
                .takeWhile(line -> line.isBlank() || isComment(line))
                .count();
    }

    /**
     * Parses the first lines below the comments. The last comment is included if it could be a header, since
     * numpy.savetxt writes its header as a comment.
     */
    static List<Line> uncommented(Dialect dialect, String head, int maxLines) {
        int comments = comments(head);
        List<Line> lines = dialect.lines(blanked(head, comments), maxLines, SAMPLE_CELLS);
        if (comments == 0 || lines.isEmpty()) {
            return lines;
        }
        for (Line last : dialect.lines(blanked(head, comments - 1), 1, 0)) {
            int cells =
                    last.cells().size() - (last.cell(0).equals("#") && dialect.delimiter() == Delimiter.SPACES ? 1 : 0);
            if (last.number() == comments
                    && cells == Line.modalWidth(lines)
                    && cells > 1
                    && (!last.cell(0).startsWith("# ")
                            || lines.get(0).cells().stream().anyMatch(Cells::isNumeric))) {
                lines.add(0, last);
            }
        }
        return lines;
    }

    /** Parses the first lines in a dialect, skipping comments and titles, so that a header would come first. */
    static List<Line> fromFirstFullLine(Dialect dialect, String head) {
        List<Line> lines = uncommented(dialect, head, Dialect.GUESS_LINES);
        return lines.subList(firstFullLine(lines, Line.modalWidth(lines)), lines.size());
    }

    static boolean isComment(String line) {
        return line.startsWith("#") || line.startsWith("% ") || line.startsWith("//");
    }

    /** Replaces the first lines with empty ones, so that the others keep their line numbers. */
    static String blanked(String head, int lines) {
        return lines == 0 ? head : "\n".repeat(lines) + head.substring(TextInput.endOfLines(head, lines));
    }

    /**
     * Returns the index of the first line that is not a title, or 0 if none is found. Such a line is at most one cell
     * short, and has over half as many non-empty cells as the line at the 80th percentile.
     */
    static int firstFullLine(List<Line> lines, int modalWidth) {
        int[] filled = new int[lines.size()];
        Arrays.setAll(filled, i -> Math.min(modalWidth, lines.get(i).filled()));
        Arrays.sort(filled);
        int fullest = filled.length == 0 ? 0 : filled[filled.length * 4 / 5];
        for (int i = 0; i < Math.min(MAX_TITLES, lines.size()); i++) {
            Line line = lines.get(i);
            if (line.cells().size() >= modalWidth - 1
                    && line.filled() > fullest / 2
                    && !isProse(lines, i, modalWidth)) {
                return i;
            }
        }
        return 0;
    }

    /**
     * Returns whether line {@code i} is a title that happens to contain delimiters: it has the wrong number of cells,
     * and the next line has no numbers although the data does.
     */
    private static boolean isProse(List<Line> lines, int i, int modalWidth) {
        return lines.get(i).cells().size() != modalWidth
                && i + 2 < lines.size()
                && lines.get(i + 1).cells().stream().noneMatch(Cells::isNumeric)
                && lines.get(lines.size() - 1).cells().stream().anyMatch(Cells::isNumeric);
    }
}
