package dev.perceptron.internal.read.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.read.Reading;
import dev.perceptron.internal.rows.Limits;
import java.io.CharArrayReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a table's text falls into cells. */
record Dialect(Delimiter delimiter, boolean hasQuotes, boolean isStrict) {
    private static final int LINES_TO_JUDGE = 40;

    /** Takes the delimiter that most often cuts the first lines into the same number of cells. */
    static Dialect of(String head, boolean isAll, Reading reading) throws BadFileException {
        String start = head.lines().limit(10 * LINES_TO_JUDGE).collect(Collectors.joining("\n"));
        Dialect best = with(Delimiter.COMMA, head, isAll, reading.hints.quotes);
        int bestAgreement = 0;
        for (Delimiter delimiter : Delimiter.values()) {
            if (start.indexOf(delimiter.character) < 0) {
                continue;
            }
            if (delimiter != Delimiter.SPACES
                    && start.length() > Limits.DENSE_COLUMNS
                    && start.lines()
                            .anyMatch(line -> line.chars()
                                            .filter(c -> c == delimiter.character)
                                            .count()
                                    >= Limits.DENSE_COLUMNS)) {
                throw tooWide(reading);
            }
            Dialect dialect = with(delimiter, head, isAll, reading.hints.quotes);
            List<Line> lines = dialect.lines(start, LINES_TO_JUDGE, Integer.MAX_VALUE);
            int width = Line.usualWidth(lines);
            int agreement = 0;
            for (Line line : lines) {
                agreement += width > 1 && line.cells().size() == width ? 1 : 0;
            }
            // Spaces and commas occur within cells too, so a later delimiter has to be clearly better.
            boolean isSpaces = delimiter == Delimiter.SPACES;
            if (agreement > 1.5 * bestAgreement
                    || (isSpaces
                            && best.delimiter == Delimiter.COMMA
                            && agreement > 0
                            && agreement >= bestAgreement
                            && commasAreDecimal(lines))) {
                best = dialect;
                bestAgreement = agreement;
            }
        }
        return isOneText(start, best, bestAgreement, reading)
                ? with(Delimiter.NONE, head, isAll, reading.hints.quotes)
                : best;
    }

    /** For a model of free text alone, a file may be just the texts, whose spaces and commas separate nothing. */
    private static boolean isOneText(String start, Dialect best, int agreement, Reading reading) {
        List<Columns.Column> used = reading.expected instanceof Columns.Table table
                ? table.columns().stream()
                        .filter(column -> column.features() > 0)
                        .toList()
                : List.of();
        if (used.size() != 1 || used.get(0).role() != Columns.Role.WORDS) {
            return false;
        }
        List<Line> lines = best.lines(start, LINES_TO_JUDGE, Integer.MAX_VALUE);
        boolean isHeaded = !lines.isEmpty()
                && lines.get(0).cells().stream().anyMatch(used.get(0).name()::equalsIgnoreCase);
        return isHeaded
                ? lines.get(0).cells().size() == 1
                : best.delimiter == Delimiter.SPACES || agreement < 0.9 * lines.size();
    }

    static BadFileException tooWide(Reading reading) {
        return reading.bad("the rows have more than " + Limits.DENSE_COLUMNS + " cells, which is the limit");
    }

    /** Tab-separated text is mostly written without quoting. There, quotes count only if they pair up round whole cells. */
    private static Dialect with(Delimiter delimiter, String head, boolean isAll, @Nullable Boolean quotes) {
        Dialect dialect =
                new Dialect(delimiter, quotes == null || quotes, delimiter == Delimiter.TAB && quotes == null);
        if (!dialect.isStrict || head.indexOf('"') < 0) {
            return dialect;
        }
        QuoteCutter cutter = dialect.cutter();
        cutter.cutAnew((head + "\n").toCharArray(), head.length() + 1, isAll);
        boolean linesAreRows = cutter.foundQuotedLines()
                && head.lines()
                                .filter(line -> !line.isBlank())
                                .map(line -> line.chars().filter(c -> c == '\t').count())
                                .distinct()
                                .count()
                        == 1;
        return cutter.foundFault() || linesAreRows ? new Dialect(delimiter, false, false) : dialect;
    }

    private static boolean commasAreDecimal(List<Line> lines) {
        return lines.stream()
                .flatMap(line -> line.cells().stream())
                .allMatch(cell -> !cell.contains(",") || Cells.isNumeric(cell));
    }

    QuoteCutter cutter() {
        return new QuoteCutter(delimiter, hasQuotes, isStrict);
    }

    /** Returns the rows of some text that has been through the {@link #cutter}. */
    Iterator<Boolean> rows(CellHandler handler, char[] text, int length) {
        return CsvReader.builder()
                .fieldSeparator(delimiter.character)
                .quoteCharacter(hasQuotes ? '"' : '\uFFFF')
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(true)
                .maxBufferSize(Limits.LINE_LENGTH)
                .build(handler, new CharArrayReader(text, 0, length))
                .iterator();
    }

    /** FastCSV wraps whatever is thrown, running out of memory too. */
    static void rethrowErrors(CsvParseException wrapped) {
        if (wrapped.getCause() instanceof Error error) {
            throw error;
        }
    }

    /** Parses up to {@code most} lines; past a few dozen, it stops at {@code mostCells} cells. */
    List<Line> lines(String head, int most, int mostCells) {
        char[] text = new char[head.length() + 1];
        head.getChars(0, head.length(), text, 0);
        text[head.length()] = '\n';
        if (head.indexOf('"') >= 0) {
            cutter().cutAnew(text, text.length, false);
        }
        List<Line> lines = new ArrayList<>();
        List<String> row = new ArrayList<>();
        CellHandler handler = new CellHandler(delimiter) {
            @Override
            void cell(char[] characters, int from, int to) {
                if (cells == 0) {
                    row.clear();
                }
                if (cells <= Limits.DENSE_COLUMNS) {
                    row.add(new String(characters, from, to - from));
                }
            }
        };
        try {
            Iterator<Boolean> rows = rows(handler, text, text.length);
            for (long cells = 0;
                    lines.size() < most && (lines.size() < LINES_TO_JUDGE || cells < mostCells) && rows.hasNext();
                    cells += row.size()) {
                rows.next();
                lines.add(new Line(handler.line, List.copyOf(row)));
            }
        } catch (CsvParseException wrongGuessOrCutShort) {
            // The lines so far are the sample; the full pass reports a real fault with its line.
            rethrowErrors(wrongGuessOrCutShort);
        }
        return lines;
    }
}
