package dev.perceptron.internal.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.csv.Delimiter.Line;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.io.Messages;
import dev.perceptron.internal.io.Reading;
import dev.perceptron.internal.rows.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What the first lines tell about a table: its delimiter, titles, header and width. */
final class CsvHead {
    private static final int SAMPLE_LINES = 1000;
    private static final int SAMPLE_CELLS = 20_000;
    private static final int MOST_TITLES = 20;

    /** In fewer lines, a word that does not recur may be a class all the same. */
    private static final int FEW_LINES = 8;

    final Delimiter delimiter;
    final boolean hasHeader;

    /** The first rows of data. */
    final List<Line> sample;

    /** The cells in a row, and that number without nameless columns at the end that are empty in the sample. */
    final int fullWidth;

    final int width;

    /** The headings as written; empty strings without a header. */
    final List<String> headings = new ArrayList<>();

    /** A distinct name for each column. */
    final List<String> names = new ArrayList<>();

    private final Reading reading;

    CsvHead(String text, Reading reading) throws BadFileException {
        this.reading = reading;
        delimiter = Delimiter.of(text);
        List<Line> lines = delimiter.lines(text, SAMPLE_LINES, SAMPLE_CELLS);
        if (lines.isEmpty()) {
            throw reading.bad(
                    "found no row of data in lines within the limit of " + Limits.LINE_LENGTH + " characters");
        }
        int usual = Delimiter.usualWidth(lines);
        if (usual > Limits.DENSE_COLUMNS) {
            throw reading.bad("the rows have more than " + Limits.DENSE_COLUMNS + " cells, which is the limit");
        }
        int first = firstFullLine(lines, usual);
        Boolean stated = reading.hints.header();
        hasHeader = stated != null ? stated : isHeader(lines.get(first), lines.subList(first + 1, lines.size()));
        // Thin lines above a header are titles; above data, only those that are one piece of text.
        int titles = hasHeader ? first : 0;
        while (titles < first
                && lines.get(titles).filled() == 1
                && Cells.isWord(lines.get(titles).cell(0))) {
            titles++;
        }
        sample = lines.subList(hasHeader ? first + 1 : titles, lines.size());
        if (sample.isEmpty()) {
            throw reading.bad("the file has a header, but no rows of data");
        }
        if (titles > 0) {
            reading.note("skipped " + Messages.count(titles, "line") + " of title above line "
                    + lines.get(titles).number());
        }
        List<String> written = hasHeader ? headingsOf(lines.get(first), usual) : List.of();
        fullWidth = Math.max(usual, written.size());
        name(written);
        int end = fullWidth;
        while (end > 1 && headings.get(end - 1).isEmpty() && isEmpty(end - 1)) {
            end--;
        }
        width = end;
    }

    /** Returns the first line that has about as many cells as the table, most of them filled. */
    private static int firstFullLine(List<Line> lines, int usual) {
        int fullest = 0;
        for (Line line : lines) {
            fullest = Math.max(fullest, Math.min(usual, line.filled()));
        }
        for (int i = 0; i < Math.min(MOST_TITLES, lines.size()); i++) {
            Line line = lines.get(i);
            boolean isComment = line.cell(0).startsWith("# ")
                    && i + 1 < lines.size()
                    && line.cells().size() != usual;
            if (!isComment
                    && line.cells().size() >= usual - 1
                    && line.filled() > fullest / 2
                    && !isProse(lines, i, usual)) {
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

    private boolean isHeader(Line line, List<Line> below) throws BadFileException {
        if (namesTheModelsColumns(line)) {
            return true;
        }
        int numbers = 0;
        int wordsOverNumbers = 0;
        int wordsOverText = 0;
        int recurring = 0;
        boolean namesLabel = false;
        for (int column = 0; column < line.cells().size(); column++) {
            String cell = line.cell(column);
            if (Cells.isNumeric(cell)) {
                numbers++;
            } else if (!Cells.isGap(cell)) {
                boolean recurs = contains(below, column, cell);
                recurring += recurs ? 1 : 0;
                namesLabel |= !recurs && (isLabelName(cell) || cell.equals(reading.hints.label()));
                wordsOverNumbers += holdsNumbers(below, column) ? 1 : 0;
                wordsOverText += holdsNumbers(below, column) ? 0 : 1;
            }
        }
        if (namesLabel
                || wordsOverNumbers > numbers
                || (wordsOverNumbers > 0 && numbers == 0)
                || countsFromZero(line, below)
                || (recurring == 0 && wordsOverText > 0 && below.size() >= FEW_LINES && countsUp(line))) {
            return true;
        }
        if (wordsOverNumbers > 0) {
            throw reading.bad(
                    "line " + line.number() + " has both words and numbers above columns of numbers, so it is a"
                            + " header or has a stray word in column " + (firstWordOverNumbers(line, below) + 1)
                            + "; if it is a header, say `header yes`");
        }
        // Nothing but text: a row of data would share some value with the rows below.
        return numbers == 0 && recurring == 0 && wordsOverText > 0 && reading.expected == null;
    }

    private int firstWordOverNumbers(Line line, List<Line> below) {
        int column = 0;
        while (!(Cells.isWord(line.cell(column)) && holdsNumbers(below, column))) {
            column++;
        }
        return column;
    }

    private boolean namesTheModelsColumns(Line line) {
        if (!(reading.expected instanceof Columns.Table table && table.hasHeader())) {
            return false;
        }
        Set<String> cells = new HashSet<>(line.cells());
        int features = 0;
        int found = 0;
        int foundWords = 0;
        for (Columns.Column column : table.columns()) {
            if (column.features() > 0) {
                features++;
                found += cells.contains(column.name()) ? 1 : 0;
                foundWords += cells.contains(column.name()) && Cells.isWord(column.name()) ? 1 : 0;
            }
        }
        return 2 * foundWords > features || (found == features && features > 3);
    }

    /** Numbers such as 2019, 2020, 2021 beside words that never recur are headings too. */
    private static boolean countsUp(Line line) {
        int[] numbers = line.cells().stream()
                .filter(Cells::isNumeric)
                .mapToInt(cell -> Numbers.small(cell.toCharArray(), 0, cell.length()))
                .toArray();
        boolean rises = numbers.length >= 2 && numbers[0] >= 0;
        for (int i = 1; i < numbers.length; i++) {
            rises &= numbers[i] == numbers[0] + i;
        }
        return rises;
    }

    /** pandas heads unnamed columns 0, 1, 2 and so on, after an empty cell if it writes its index. */
    private static boolean countsFromZero(Line line, List<Line> below) {
        int skipped = line.cell(0).isEmpty() ? 1 : 0;
        int count = line.cells().size() - skipped;
        int run = 0;
        while (run < count && line.cell(skipped + run).equals(Integer.toString(run))) {
            run++;
        }
        // The label column may come from a series of its own, and then is headed 0 again.
        if (run < 2
                || run < count - 1
                || (run < count && !line.cell(skipped + run).equals("0"))) {
            return false;
        }
        boolean fractions = false;
        for (int column = skipped; column < skipped + run; column++) {
            int own = column;
            fractions |= !below.isEmpty()
                    && below.stream().noneMatch(row -> row.cell(own).matches("-?\\d+"));
        }
        return fractions || run >= 8 || (skipped == 1 && !below.isEmpty() && !contains(below, 0, ""));
    }

    private static boolean contains(List<Line> lines, int column, String cell) {
        for (Line line : lines) {
            if (line.cell(column).equals(cell)) {
                return true;
            }
        }
        return false;
    }

    private static boolean holdsNumbers(List<Line> lines, int column) {
        return balance(lines, column) > 0;
    }

    /** Returns 1 if a column has numbers and no more words than those, -1 if it has more words, and 0 if neither. */
    static int balance(List<Line> lines, int column) {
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
        return words > numbers ? -1 : Integer.signum(numbers);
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
        Map<String, Integer> uses = new HashMap<>();
        for (int column = 0; column < fullWidth; column++) {
            String heading = column < written.size() ? written.get(column) : "";
            headings.add(heading);
            String name = heading.isEmpty() ? "column " + (column + 1) : heading;
            int use = uses.getOrDefault(name, 0) + 1;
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

    String describe() {
        return "CSV with " + delimiter.plural + (hasHeader ? " and a header" : " and no header");
    }

    static boolean isLabelName(String heading) {
        return Set.of("label", "class", "target").contains(heading.toLowerCase(Locale.ROOT));
    }
}
