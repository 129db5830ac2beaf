package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.ReadContext;
import dev.perceptron.internal.read.TextInput;
import dev.perceptron.internal.rows.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the first lines tell about a table: its delimiter, titles, header and width. */
final class CsvHead {
    static final String TAB_REMEDY = "; if each line is a label and a text, put a tab after the label";

    private static final int SAMPLE_LINES = 1000;

    final Dialect dialect;
    final boolean hasHeader;

    /** The first rows of data; none, if the head ends before them. */
    final List<Line> sample;

    /** The line after the header, the titles or the comments. */
    final long firstLine;

    final List<String> notes = new ArrayList<>();

    /** The cells in a row, and that number without nameless columns at the end that are nearly empty in the sample. */
    final int fullWidth;

    final int width;

    /** The cells up to here may be filled, as they are where text has spilled over. */
    final int filledWidth;

    /** The headings as written; empty strings without a header. */
    final List<String> headings = new ArrayList<>();

    /** A distinct name for each column. */
    final List<String> names = new ArrayList<>();

    private final ReadContext context;

    /** Reads on until the head holds a row of data. */
    static CsvHead of(TextInput text, ReadContext context) throws IOException {
        CsvHead head = new CsvHead(text, context);
        while (head.sample.isEmpty() && !(text.headIsAll() && head.hasOnlyEmptyRecords(text))) {
            if (!text.readMore()) {
                throw context.bad(
                        head.hasHeader
                                ? "the file has a header, but no rows of data"
                                : "found no row of data in lines within the limit of " + Limits.LINE_LENGTH
                                        + " characters");
            }
            head = new CsvHead(text, context);
        }
        head.notes.forEach(context::note);
        return head;
    }

    private CsvHead(TextInput input, ReadContext context) throws BadFileException {
        this.context = context;
        Columns.Table model = context.expected instanceof Columns.Table table ? table : null;
        String head = input.head();
        boolean isFastText = Dialect.isFastText(head);
        boolean areRecords = context.hints.areRecords;
        dialect = areRecords
                ? new Dialect(Delimiter.TAB, true, false)
                : isFastText
                        ? new Dialect(Delimiter.FAST_TEXT, false, false)
                        : model != null
                                ? ModelDialect.of(input, model, context)
                                : Dialect.guess(
                                        TitleLines.blanked(head, TitleLines.comments(head)),
                                        input.headIsAll(),
                                        true,
                                        context);
        List<Line> lines = TitleLines.uncommented(dialect, head, SAMPLE_LINES);
        boolean isWhole = input.headIsAll() && lines.size() < SAMPLE_LINES;
        int usual = Line.usualWidth(lines);
        if (usual > Limits.DENSE_COLUMNS) {
            throw Dialect.tooWide(context);
        }
        int first = areRecords ? 0 : TitleLines.firstFullLine(lines, usual);
        HeaderGuess guess = new HeaderGuess(context);
        Boolean stated = context.hints.header;
        hasHeader = !lines.isEmpty()
                && !isFastText
                && (stated != null ? stated : guess.isHeader(lines.get(first), lines.subList(first + 1, lines.size())));
        // Without a header, a line that starts like a comment is one of a model's records if it could be.
        boolean mayLookLikeComment =
                model != null && !hasHeader && model.columns().get(0).role() != Columns.Role.NUMBER;
        if (mayLookLikeComment) {
            lines = dialect.lines(head, SAMPLE_LINES, TitleLines.SAMPLE_CELLS);
            usual = usual == 0 ? Line.usualWidth(lines) : usual;
        }
        int titles = hasHeader ? first : 0;
        while (!hasHeader
                && titles < lines.size() - 1
                && isTitle(lines.get(titles), usual, model == null && titles < first)) {
            titles++;
        }
        int data = hasHeader ? first + 1 : titles;
        if (hasHeader
                && !areRecords
                && data < lines.size()
                && guess.isSecondHeader(lines.get(first), lines.get(data), lines.subList(data + 1, lines.size()))) {
            boolean secondNames = guess.worthAsNames(lines.get(data)) > guess.worthAsNames(lines.get(first));
            notes.add("skipped line " + lines.get(secondNames ? first : data).number()
                    + ", a second header that does not name the columns");
            first = secondNames ? data : first;
            data++;
        }
        boolean endsWithSums = model == null
                && !areRecords
                && isWhole
                && lines.size() > data + 2
                && lines.get(lines.size() - 1).namesSums();
        sample = lines.subList(data, lines.size() - (endsWithSums ? 1 : 0));
        firstLine = data > 0
                ? lines.get(data - 1).next()
                : mayLookLikeComment || lines.isEmpty() || !TitleLines.isComment(head.stripLeading())
                        ? 1
                        : lines.get(0).number();
        if (titles > 0) {
            notes.add("skipped " + Messages.count(titles, "line") + " of title above line "
                    + lines.get(titles).number());
        }
        List<String> written =
                isFastText ? List.of("label", "text") : hasHeader ? headingsOf(lines.get(first), usual) : List.of();
        fullWidth = Math.max(usual, written.size());
        name(written);
        int end = fullWidth, filled = hasHeader ? fullWidth : 0;
        while (end > 1 && headings.get(end - 1).isEmpty() && isSpill(end - 1, model)) {
            filled = Math.max(filled, isEmpty(end - 1) ? 0 : end);
            end--;
        }
        width = end;
        filledWidth = Math.max(end, filled);
    }

    /** A model answers those too. */
    private boolean hasOnlyEmptyRecords(TextInput text) {
        return hasHeader
                && context.expected != null
                && TextInput.endOfLines(text.head(), firstLine - 1)
                        < text.head().length();
    }

    /** Returns whether the columns have names of their own. */
    boolean isNamed() {
        return hasHeader || dialect.delimiter() == Delimiter.FAST_TEXT;
    }

    /** Above data, a title is a comment or one piece of text, on a line that is too short to be a row, or that {@code isThin}. */
    private static boolean isTitle(Line line, int usual, boolean isThin) {
        return (isThin || line.cells().size() != usual)
                && (TitleLines.isComment(line.cell(0)) || (line.filled() == 1 && Cells.isWord(line.cell(0))));
    }

    /** Without a header, a sparse column at the end could be a feature, so it must be empty, or hold only words that do not repeat. */
    private boolean isSpill(int column, Columns.@Nullable Table model) {
        List<String> filled = new ArrayList<>();
        for (Line line : sample) {
            if (!line.cell(column).isEmpty()) {
                filled.add(line.cell(column));
            }
        }
        boolean isTrained = model != null && column < model.columns().size() && !model.hasHeader();
        return filled.isEmpty()
                || (5 * filled.size() <= sample.size()
                        && !isTrained
                        && (hasHeader
                                || (filled.stream().allMatch(Cells::isWord)
                                        && Set.copyOf(filled).size() == filled.size())));
    }

    private List<String> headingsOf(Line header, int usual) {
        List<String> written = new ArrayList<>(header.cells());
        if (written.get(0).equals("#") && written.size() == usual + 1) {
            written.remove(0); // numpy.savetxt puts "# " before its header
        } else if (written.get(0).startsWith("# ")) {
            written.set(0, written.get(0).substring(2));
        }
        if (written.size() == usual - 1 && !isEmpty(usual - 1) && (isDistinct(0) || startsWithLabel(usual))) {
            written.add(0, ""); // R's write.table gives its row names no heading, and some files their label
        }
        return written;
    }

    private boolean startsWithLabel(int usual) {
        return "first".equals(context.hints.label)
                || (!Line.holdsNumbers(sample, 0) && Line.holdsNumbers(sample, usual - 1))
                || (context.expected instanceof Columns.Table table
                        && table.columns().get(0).role() == Columns.Role.LABEL
                        && table.columns().get(0).name().equals("column 1"));
    }

    private void name(List<String> written) throws BadFileException {
        if (hasHeader && written.size() < fullWidth && !isEmpty(fullWidth - 1)) {
            throw context.bad("the header has " + written.size() + " cells, and line "
                    + sample.get(0).number() + " on has " + fullWidth
                    + (dialect.delimiter() == Delimiter.SPACES
                            ? TAB_REMEDY
                            : written.size() == fullWidth - 1
                                    ? "; if it leaves out a label that comes first, say `label first`"
                                    : ""));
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

    /** Returns the words that follow a line's number, to name a cell. */
    String place(int column) {
        return ", column " + (column + 1) + (hasHeader ? " (" + names.get(column) + "): " : ": ");
    }

    /** Returns how an option names a column. */
    String handle(int column) {
        return isNamed() ? names.get(column) : Integer.toString(column + 1);
    }

    BadFileException bad(String cause) {
        return context.bad(cause);
    }

    String describe() {
        return context.hints.areRecords
                ? "a table"
                : dialect.delimiter() == Delimiter.FAST_TEXT
                        ? "lines with fastText's labels"
                        : "CSV with " + dialect.delimiter().plural + (hasHeader ? " and a header" : " and no header");
    }
}
