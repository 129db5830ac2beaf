package dev.perceptron.internal.read.csv;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.Reading;
import dev.perceptron.internal.read.TextInput;
import dev.perceptron.internal.rows.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What the first lines tell about a table: its delimiter, titles, header and width. */
final class CsvHead {
    private static final int SAMPLE_LINES = 1000;
    private static final int SAMPLE_CELLS = 20_000;
    private static final int MOST_TITLES = 20;

    final Dialect dialect;
    final boolean hasHeader;

    /** The first rows of data; none, if the head ends before them. */
    final List<Line> sample;

    /** The line after the header or the titles. */
    final long firstLine;

    /** Whether the sample ends with the file's last row, which may be one of totals. */
    final boolean isWhole;

    final List<String> notes = new ArrayList<>();

    /** The cells in a row, and that number without nameless columns at the end that are empty in the sample. */
    final int fullWidth;

    final int width;

    /** The headings as written; empty strings without a header. */
    final List<String> headings = new ArrayList<>();

    /** A distinct name for each column. */
    final List<String> names = new ArrayList<>();

    private final Reading reading;

    /** Reads on until the head holds a row of data. */
    static CsvHead of(TextInput text, Reading reading) throws IOException {
        CsvHead head = new CsvHead(text, reading);
        while (head.sample.isEmpty()) {
            if (!text.readMore()) {
                throw reading.bad(
                        head.hasHeader
                                ? "the file has a header, but no rows of data"
                                : "found no row of data in lines within the limit of " + Limits.LINE_LENGTH
                                        + " characters");
            }
            head = new CsvHead(text, reading);
        }
        head.notes.forEach(reading::note);
        return head;
    }

    private CsvHead(TextInput input, Reading reading) throws BadFileException {
        this.reading = reading;
        // Comments are blanked, which keeps the lines' numbers. The last may be a header that numpy.savetxt wrote.
        int comments = (int) input.head()
                .lines()
                .takeWhile(line -> line.isBlank() || isComment(line))
                .count();
        dialect = Dialect.of(blanked(input.head(), comments), input.headIsAll(), reading);
        List<Line> lines = dialect.lines(blanked(input.head(), comments), SAMPLE_LINES, SAMPLE_CELLS);
        int usual = Line.usualWidth(lines);
        if (usual > Limits.DENSE_COLUMNS) {
            throw Dialect.tooWide(reading);
        }
        for (Line last : comments == 0 ? List.<Line>of() : dialect.lines(blanked(input.head(), comments - 1), 1, 0)) {
            int cells =
                    last.cells().size() - (last.cell(0).equals("#") && dialect.delimiter() == Delimiter.SPACES ? 1 : 0);
            if (last.number() == comments
                    && cells == usual
                    && (!last.cell(0).startsWith("# ")
                            || lines.get(0).cells().stream().anyMatch(Cells::isNumeric))) {
                lines.add(0, last);
            }
        }
        isWhole = input.headIsAll() && lines.size() < SAMPLE_LINES;
        int first = firstFullLine(lines, usual);
        HeaderGuess guess = new HeaderGuess(reading);
        Boolean stated = reading.hints.header;
        hasHeader = !lines.isEmpty()
                && (stated != null ? stated : guess.isHeader(lines.get(first), lines.subList(first + 1, lines.size())));
        // Thin lines above a header are titles; above data, only those that are one piece of text.
        int titles = hasHeader ? first : 0;
        while (titles < first
                && lines.get(titles).filled() == 1
                && Cells.isWord(lines.get(titles).cell(0))) {
            titles++;
        }
        int data = hasHeader ? first + 1 : titles;
        if (hasHeader
                && data < lines.size()
                && HeaderGuess.isSecondHeader(lines.get(data), lines.subList(data + 1, lines.size()))) {
            boolean secondNames = guess.worthAsNames(lines.get(data)) > guess.worthAsNames(lines.get(first));
            notes.add("skipped line " + lines.get(secondNames ? first : data).number()
                    + ", a second header that does not name the columns");
            first = secondNames ? data : first;
            data++;
        }
        sample = lines.subList(data, lines.size());
        firstLine = sample.isEmpty() ? 1 : sample.get(0).number();
        if (titles > 0) {
            notes.add("skipped " + Messages.count(titles, "line") + " of title above line "
                    + lines.get(titles).number());
        }
        List<String> written = hasHeader && !sample.isEmpty() ? headingsOf(lines.get(first), usual) : List.of();
        fullWidth = Math.max(usual, written.size());
        name(written);
        int end = fullWidth;
        while (end > 1 && headings.get(end - 1).isEmpty() && isEmpty(end - 1)) {
            end--;
        }
        width = end;
    }

    private static boolean isComment(String line) {
        return line.startsWith("#") || line.startsWith("% ") || line.startsWith("//");
    }

    private static String blanked(String head, int lines) {
        return lines == 0 ? head : "\n".repeat(lines) + head.lines().skip(lines).collect(Collectors.joining("\n"));
    }

    /** Returns the first line that has about as many cells as the table, most of them filled. */
    private static int firstFullLine(List<Line> lines, int usual) {
        int fullest = 0;
        for (Line line : lines) {
            fullest = Math.max(fullest, Math.min(usual, line.filled()));
        }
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

    private List<String> headingsOf(Line header, int usual) {
        List<String> written = new ArrayList<>(header.cells());
        if (written.get(0).equals("#") && written.size() == usual + 1) {
            written.remove(0); // numpy.savetxt puts "# " before its header
        } else if (written.get(0).startsWith("# ")) {
            written.set(0, written.get(0).substring(2));
        }
        if (written.size() == usual - 1 && !isEmpty(usual - 1) && isDistinct(0)) {
            written.add(0, ""); // R's write.table gives its row names no heading
        }
        return written;
    }

    private void name(List<String> written) throws BadFileException {
        if (hasHeader && written.size() < fullWidth && !isEmpty(fullWidth - 1)) {
            throw reading.bad("the header has " + written.size() + " cells, and line "
                    + sample.get(0).number() + " on has " + fullWidth);
        }
        Set<String> asWritten = new HashSet<>(written);
        Map<String, Integer> uses = new HashMap<>();
        for (int column = 0; column < fullWidth; column++) {
            String heading = column < written.size() ? written.get(column) : "";
            headings.add(heading);
            String name = heading.isEmpty() ? "column " + (column + 1) : heading;
            int use = uses.getOrDefault(name, heading.isEmpty() && asWritten.contains(name) ? 1 : 0) + 1;
            while (use > 1 && asWritten.contains(name + " (" + use + ")")) {
                use++;
            }
            uses.put(name, use);
            names.add(use == 1 ? name : name + " (" + use + ")");
        }
    }

    /** Returns whether a column is empty throughout the sample. */
    boolean isEmpty(int column) {
        for (Line line : sample) {
            if (!line.cell(column).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether a column differs on every row of the sample. */
    boolean isDistinct(int column) {
        Set<String> seen = new HashSet<>();
        for (Line line : sample) {
            if (!seen.add(line.cell(column))) {
                return false;
            }
        }
        return true;
    }

    /** Returns the column with a name, in that case or else in any, or -1. */
    int find(String name) {
        int column = names.indexOf(name);
        for (int i = 0; i < names.size() && column < 0; i++) {
            column = names.get(i).equalsIgnoreCase(name) ? i : -1;
        }
        return column;
    }

    /** Lists some columns by name, for a message. */
    String list(List<Integer> columns) {
        List<String> shown = new ArrayList<>();
        for (int column : columns.subList(0, Math.min(8, columns.size()))) {
            shown.add(Messages.quote(names.get(column)));
        }
        return String.join(", ", shown)
                + (columns.size() > shown.size() ? " and " + (columns.size() - shown.size()) + " more" : "");
    }

    String place(long line, int column) {
        return "line " + line + ", column " + (column + 1) + (hasHeader ? " (" + names.get(column) + "): " : ": ");
    }

    /** Returns how an option names a column. */
    String handle(int column) {
        return hasHeader ? names.get(column) : Integer.toString(column + 1);
    }

    String describe() {
        return "CSV with " + dialect.delimiter().plural + (hasHeader ? " and a header" : " and no header");
    }
}
