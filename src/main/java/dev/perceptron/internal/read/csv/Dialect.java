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
 * The rules for splitting a table's text into cells.
 *
 * @param isStrict whether text after a cell's closing quote is an error, as it is by default with tabs
 */
record Dialect(Delimiter delimiter, boolean hasQuotes, boolean isStrict) {
    static final String LABEL_PREFIX = "__label__";
    static final int GUESS_LINES = 40;

    /**
     * The delimiters to try, in order of preference. Commas and spaces come last because they also occur inside cells.
     */
    static final List<Delimiter> USUAL =
            List.of(Delimiter.TAB, Delimiter.SEMICOLON, Delimiter.BAR, Delimiter.COMMA, Delimiter.SPACES);

    /** Returns the first lines of a text, enough to guess its dialect from. */
    static String start(String head) {
        return head.substring(0, TextInput.endOfLines(head, 10 * GUESS_LINES));
    }

    /** Returns whether the text starts with {@code __label__x} and a space, with no comma, semicolon or bar in x. */
    static boolean isFastText(String head) {
        return head.stripLeading().startsWith(LABEL_PREFIX)
                && Pattern.compile("\\s*[^\\s,;|]+ ").matcher(head).lookingAt();
    }

    /**
     * Guesses the dialect: the delimiter that splits the most of the first lines into the same number of cells.
     *
     * @param isAll whether {@code head} is the whole file
     * @param mayBeSpaces whether to try spaces as the delimiter
     */
    static Dialect guess(String head, boolean isAll, boolean mayBeSpaces, ReadContext context) throws BadFileException {
        String start = start(head);
        Dialect best = with(Delimiter.COMMA, head, isAll, context.options.quotes);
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
            Dialect dialect = with(delimiter, head, isAll, context.options.quotes);
            List<Line> lines = dialect.lines(start, GUESS_LINES, 0);
            int agreement = Line.ofModalWidth(lines, 2).size();
            // A later delimiter must be over 1.5 times as good, since spaces and commas also occur inside cells. Spaces
            // also win a tie with commas if all the commas are in numbers.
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
        return context.error("the rows have more than " + Limits.DENSE_COLUMNS + " cells, which is the limit");
    }

    /**
     * Returns the dialect for a delimiter. If {@code quotes} is null, quoting is assumed, except that tab-separated
     * text is often written without it. There it is switched off if the quotes do not enclose whole cells, or if a
     * quoted cell would span lines although every line has the same number of tabs.
     */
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

    /** Rewrites text in place for {@link Records}, and scans its quotes. The text must end with a line break. */
    QuoteScan prepare(char[] text, int length, boolean endsFile) {
        if (delimiter == Delimiter.FAST_TEXT) {
            delimitLabels(text, length);
        }
        return new QuoteScan(delimiter, hasQuotes, isStrict, text, length, endsFile);
    }

    /** Replaces each line's leading {@code __label__x} with {@code x}, the delimiter, and spaces as padding. */
    private void delimitLabels(char[] text, int length) {
        int prefix = LABEL_PREFIX.length();
        for (int start = 0; start < length; start++) {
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
    }

    /**
     * Parses up to {@code maxLines} non-blank records. After {@link #GUESS_LINES} records, it also stops once it has
     * seen {@code maxCells} cells.
     */
    List<Line> lines(String head, int maxLines, int maxCells) {
        char[] text = (head + "\n").toCharArray();
        prepare(text, text.length, false);
        Records records = new Records(delimiter, hasQuotes, new int[0], 0);
        records.start(text, text.length);
        List<Line> lines = new ArrayList<>();
        try {
            long cells = 0;
            boolean hasRecord = records.next();
            while (hasRecord && lines.size() < maxLines) {
                if (lines.size() >= GUESS_LINES && cells >= maxCells) {
                    break;
                }
                cells += records.cells;
                String[] row = new String[records.cells];
                Arrays.setAll(row, records::cell);
                long number = records.line + 1L;
                boolean isBlank = records.isBlank;
                // A Line holds where the next record starts, so read that first. Keep this one even if that fails.
                try {
                    hasRecord = records.next();
                } finally {
                    if (!isBlank) {
                        lines.add(new Line(number, Math.max(number, records.line) + 1, List.of(row)));
                    }
                }
            }
        } catch (LineFault wrongGuessOrCutShort) {
            // The lines so far are the sample; the full pass reports a real fault with its line.
        }
        return lines;
    }
}
