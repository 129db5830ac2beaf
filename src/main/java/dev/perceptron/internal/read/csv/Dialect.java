package dev.perceptron.internal.read.csv;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.read.LineFault;
import dev.perceptron.internal.read.ReadContext;
import dev.perceptron.internal.read.TextInput;
import dev.perceptron.internal.rows.Limits;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a table's text falls into cells.
 *
 * @param isStrict whether any quote that does not enclose a whole cell is a fault, as it is with tabs
 */
record Dialect(Delimiter delimiter, boolean hasQuotes, boolean isStrict) {
    static final String LABEL_PREFIX = "__label__";
    static final int LINES_TO_JUDGE = 40;

    /** The delimiters that a file may have besides fastText's, in the order of preference. */
    static final List<Delimiter> USUAL =
            List.of(Delimiter.TAB, Delimiter.SEMICOLON, Delimiter.BAR, Delimiter.COMMA, Delimiter.SPACES);

    /** Returns enough of a text to judge its dialect by. */
    static String start(String head) {
        return head.substring(0, TextInput.endOfLines(head, 10 * LINES_TO_JUDGE));
    }

    static boolean isFastText(String head) {
        return head.stripLeading().startsWith(LABEL_PREFIX)
                && Pattern.compile("\\s*[^\\s,;|]+ ").matcher(head).lookingAt();
    }

    /** Takes the delimiter that most often cuts the first lines into the same number of cells. */
    static Dialect guess(String head, boolean isAll, boolean mayBeSpaces, ReadContext context) throws BadFileException {
        String start = start(head);
        Dialect best = with(Delimiter.COMMA, head, isAll, context.hints.quotes);
        int bestAgreement = 0;
        for (Delimiter delimiter : USUAL) {
            boolean isSpaces = delimiter == Delimiter.SPACES;
            if (start.indexOf(delimiter.character) < 0 || (isSpaces && !mayBeSpaces)) {
                continue;
            }
            if (!isSpaces
                    && start.length() > Limits.DENSE_COLUMNS
                    && start.lines().anyMatch(line -> count(line, delimiter) >= Limits.DENSE_COLUMNS)) {
                throw tooWide(context);
            }
            Dialect dialect = with(delimiter, head, isAll, context.hints.quotes);
            List<Line> lines = dialect.lines(start, LINES_TO_JUDGE, 0);
            int width = Line.usualWidth(lines), agreement = 0;
            for (Line line : lines) {
                agreement += width > 1 && line.cells().size() == width ? 1 : 0;
            }
            // Spaces and commas occur within cells too, so a later delimiter has to be clearly better.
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
        return best;
    }

    private static long count(String line, Delimiter delimiter) {
        return line.chars().filter(c -> c == delimiter.character).count();
    }

    static BadFileException tooWide(ReadContext context) {
        return context.bad("the rows have more than " + Limits.DENSE_COLUMNS + " cells, which is the limit");
    }

    /** Tab-separated text is mostly written without quoting. There, quotes count only if they pair up round whole cells. */
    static Dialect with(Delimiter delimiter, String head, boolean isAll, @Nullable Boolean quotes) {
        Dialect dialect =
                new Dialect(delimiter, quotes == null || quotes, delimiter == Delimiter.TAB && quotes == null);
        if (!dialect.isStrict || head.indexOf('"') < 0) {
            return dialect;
        }
        QuoteScan scan = dialect.prepare((head + "\n").toCharArray(), head.length() + 1, isAll);
        boolean linesAreRows = scan.hasQuotedLines
                && head.lines()
                                .filter(line -> !line.isBlank())
                                .map(line -> count(line, delimiter))
                                .distinct()
                                .count()
                        == 1;
        return scan.fault != null || linesAreRows ? new Dialect(delimiter, false, false) : dialect;
    }

    private static boolean commasAreDecimal(List<Line> lines) {
        return lines.stream()
                .flatMap(line -> line.cells().stream())
                .allMatch(cell -> !cell.contains(",") || Cells.isNumeric(cell));
    }

    /** Readies text that ends with a line's end for {@link Records}. On a line of fastText, the label takes its prefix's place, before the delimiter. */
    QuoteScan prepare(char[] text, int length, boolean endsFile) {
        int prefix = LABEL_PREFIX.length();
        for (int start = delimiter == Delimiter.FAST_TEXT ? 0 : length; start < length; start++) {
            while (text[start] == ' ') {
                start++;
            }
            int end = start;
            while (!Cells.isSpace(text[end])) {
                end++;
            }
            if (end - start > prefix && LABEL_PREFIX.contentEquals(CharBuffer.wrap(text, start, prefix))) {
                System.arraycopy(text, start + prefix, text, start, end - start - prefix);
                Arrays.fill(text, end - prefix, end, ' ');
                text[end - prefix] = delimiter.character;
            }
            while (text[start] != '\n' && text[start] != '\r') {
                start++;
            }
        }
        return new QuoteScan(delimiter, hasQuotes, isStrict, text, length, endsFile);
    }

    /** Parses up to {@code most} records that are not blank; past a few dozen, it stops at {@code mostCells} cells. */
    List<Line> lines(String head, int most, int mostCells) {
        char[] text = (head + "\n").toCharArray();
        prepare(text, text.length, false);
        Records records = new Records(delimiter, hasQuotes, new int[0], 0);
        records.start(text, text.length);
        List<Line> lines = new ArrayList<>();
        try {
            for (long cells = 0;
                    lines.size() < most && (lines.size() < LINES_TO_JUDGE || cells < mostCells) && records.next();
                    cells += records.cells) {
                String[] row = new String[records.cells];
                for (int i = 0; i < row.length; i++) {
                    row[i] = records.cell(i);
                }
                if (!records.isBlank) {
                    lines.add(new Line(records.line + 1L, List.of(row)));
                }
            }
        } catch (LineFault wrongGuessOrCutShort) {
            // The lines so far are the sample; the full pass reports a real fault with its line.
        }
        return lines;
    }
}
