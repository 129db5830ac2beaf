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
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The layout of a table as inferred from its first lines: the dialect, title lines, header, width and column names. */
final class CsvHead {
    static final String TAB_REMEDY = "; if each line is a label and a text, put a tab after the label";

    private static final int SAMPLE_LINES = 1000;

    final Dialect dialect;
    final boolean hasHeader;

    /** The first rows of data. Empty if the buffered text ends before them. */
    final List<Line> sample;

    /** The number, from 1, of the first line after any comments, titles and header. */
    final long firstLine;

    final List<String> notes = new ArrayList<>();

    /** The number of cells in a row. */
    final int fullWidth;

    /**
     * The number of columns that are read: {@link #fullWidth} less any trailing columns that have no heading and are
     * nearly empty in the sample.
     */
    final int width;

    /** Cells from {@link #width} up to this column are ignored as overflow. A non-empty cell beyond it is an error. */
    final int filledWidth;

    /** The headings as written; empty strings without a header. */
    final List<String> headings = new ArrayList<>();

    /** A distinct name for each column. */
    final List<String> names = new ArrayList<>();

    final ReadContext context;

    /** Analyses the start of a file, and reads more of it until that includes a row of data. */
    static CsvHead of(TextInput text, ReadContext context) throws IOException {
        CsvHead head = new CsvHead(text, context);
        while (head.sample.isEmpty() && !(text.headIsAll() && head.hasOnlyEmptyRecords(text))) {
            if (!text.readMore()) {
                throw context.error(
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
        boolean isFromRecords = context.options.isFromRecords;
        if (isFromRecords) {
            dialect = new Dialect(Delimiter.TAB, true, false);
        } else if (isFastText) {
            dialect = new Dialect(Delimiter.FAST_TEXT, false, false);
        } else if (model != null) {
            dialect = new ModelDialect(input, model, context).choose();
        } else {
            dialect = Dialect.guess(
                    TitleLines.blanked(head, TitleLines.comments(head)), input.headIsAll(), true, context);
        }
        List<Line> lines = TitleLines.uncommented(dialect, head, SAMPLE_LINES);
        boolean isWhole = input.headIsAll() && lines.size() < SAMPLE_LINES;
        int modalWidth = Line.modalWidth(lines);
        if (modalWidth > Limits.DENSE_COLUMNS) {
            throw Dialect.tooWide(context);
        }
        int first = isFromRecords ? 0 : TitleLines.firstFullLine(lines, modalWidth);
        HeaderGuess guess = new HeaderGuess(context);
        Boolean stated = context.options.header;
        hasHeader = !lines.isEmpty()
                && !isFastText
                && (stated != null ? stated : guess.isHeader(lines.get(first), lines.subList(first + 1, lines.size())));
        // If there is no header and the model's first column is not numeric, a line that starts like a comment may be
        // data.
        boolean mayLookLikeComment =
                model != null && !hasHeader && model.columns().get(0).role() != Columns.Role.NUMBER;
        if (mayLookLikeComment) {
            lines = dialect.lines(head, SAMPLE_LINES, TitleLines.SAMPLE_CELLS);
            if (modalWidth == 0) {
                modalWidth = Line.modalWidth(lines);
            }
        }
        int titles = hasHeader ? first : 0;
        while (!hasHeader
                && titles < lines.size() - 1
                && isTitle(lines.get(titles), modalWidth, model == null && titles < first)) {
            titles++;
        }
        int firstData = hasHeader ? first + 1 : titles;
        if (hasHeader
                && !isFromRecords
                && firstData < lines.size()
                && guess.isSecondHeader(
                        lines.get(first), lines.get(firstData), lines.subList(firstData + 1, lines.size()))) {
            boolean secondHasNames = guess.nameScore(lines.get(firstData)) > guess.nameScore(lines.get(first));
            notes.add("skipped line "
                    + lines.get(secondHasNames ? first : firstData).number()
                    + ", a second header that does not name the columns");
            if (secondHasNames) {
                first = firstData;
            }
            firstData++;
        }
        boolean endsWithTotals = model == null
                && !isFromRecords
                && isWhole
                && lines.size() > firstData + 2
                && lines.get(lines.size() - 1).hasTotalsWord();
        sample = lines.subList(firstData, lines.size() - (endsWithTotals ? 1 : 0));
        firstLine = firstData > 0
                ? lines.get(firstData - 1).next()
                : mayLookLikeComment || lines.isEmpty() || !TitleLines.isComment(head.stripLeading())
                        ? 1
                        : lines.get(0).number();
        if (titles > 0) {
            notes.add("skipped " + Messages.count(titles, "line") + " of title above line "
                    + lines.get(titles).number());
        }
        List<String> written = isFastText
                ? List.of("label", "text")
                : hasHeader ? headingsOf(lines.get(first), modalWidth) : List.of();
        fullWidth = Math.max(modalWidth, written.size());
        assignNames(written);
        int end = fullWidth, filled = hasHeader ? fullWidth : 0;
        while (end > 1 && headings.get(end - 1).isEmpty() && isSpill(end - 1, model)) {
            filled = Math.max(filled, isEmpty(end - 1) ? 0 : end);
            end--;
        }
        width = end;
        filledWidth = Math.max(end, filled);
    }

    /**
     * Given an empty sample, returns whether blank lines follow the header. A model makes predictions for those too.
     */
    private boolean hasOnlyEmptyRecords(TextInput text) {
        return hasHeader
                && context.expected != null
                && TextInput.endOfLines(text.head(), firstLine - 1)
                        < text.head().length();
    }

    /** Returns whether the columns have real names, from a header or from the fastText format. */
    boolean isNamed() {
        return hasHeader || dialect.delimiter() == Delimiter.FAST_TEXT;
    }

    /**
     * Returns whether a line above headerless data is a title. It must be a comment or a single text cell, and either
     * have the wrong number of cells or be mostly empty.
     */
    private static boolean isTitle(Line line, int modalWidth, boolean isMostlyEmpty) {
        return (isMostlyEmpty || line.cells().size() != modalWidth)
                && (TitleLines.isComment(line.cell(0)) || (line.filled() == 1 && Cells.isWord(line.cell(0))));
    }

    /**
     * Returns whether a nameless trailing column is only overflow. It is if it is empty in the sample, or at most 20%
     * filled and not one of the model's columns. Without a header it could be a sparse feature, so its cells must then
     * also be distinct words.
     */
    private boolean isSpill(int column, Columns.@Nullable Table model) {
        List<String> filled = cells(column);
        filled.removeIf(String::isEmpty);
        boolean isTrained = model != null && column < model.columns().size() && !model.hasHeader();
        return filled.isEmpty()
                || (5 * filled.size() <= sample.size()
                        && !isTrained
                        && (hasHeader
                                || (filled.stream().allMatch(Cells::isWord)
                                        && Set.copyOf(filled).size() == filled.size())));
    }

    private List<String> headingsOf(Line header, int modalWidth) {
        List<String> written = new ArrayList<>(header.cells());
        if (written.get(0).equals("#") && written.size() == modalWidth + 1) {
            written.remove(0); // numpy.savetxt puts "# " before its header
        } else if (written.get(0).startsWith("# ")) {
            written.set(0, written.get(0).substring(2));
        }
        if (written.size() == modalWidth - 1
                && !isEmpty(modalWidth - 1)
                && (isDistinct(0) || startsWithLabel(modalWidth))) {
            written.add(0, ""); // R's write.table omits the heading of the row names, and some files that of the label
        }
        return written;
    }

    private boolean startsWithLabel(int modalWidth) {
        return "first".equals(context.options.label)
                || (!Line.holdsNumbers(sample, 0) && Line.holdsNumbers(sample, modalWidth - 1))
                || (context.expected instanceof Columns.Table table
                        && table.columns().get(0).role() == Columns.Role.LABEL
                        && table.columns().get(0).name().equals("column 1"));
    }

    /** Fills {@link #headings} and {@link #names}. A nameless column becomes "column N", and a repeat "name (2)". */
    private void assignNames(List<String> written) throws BadFileException {
        if (hasHeader && written.size() < fullWidth && !isEmpty(fullWidth - 1)) {
            throw context.error("the header has " + written.size() + " cells, and line "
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

    /** Returns a new list of a column's cells in the sample. */
    List<String> cells(int column) {
        return Line.column(sample, column);
    }

    /** Returns those of the first {@code count} columns that pass a test. */
    static List<Integer> columnsWhere(int count, IntPredicate test) {
        return IntStream.range(0, count).filter(test).boxed().toList();
    }

    /** Returns whether a column is empty throughout the sample. */
    boolean isEmpty(int column) {
        return sample.stream().allMatch(line -> line.cell(column).isEmpty());
    }

    /** Returns whether no value of a column repeats in the sample. */
    boolean isDistinct(int column) {
        return new HashSet<>(cells(column)).size() == sample.size();
    }

    /** Returns the index of the column with a name, or -1. An exact match is preferred to one that ignores case. */
    int find(String name) {
        if (names.contains(name)) {
            return names.indexOf(name);
        }
        for (int column = 0; column < names.size(); column++) {
            if (names.get(column).equalsIgnoreCase(name)) {
                return column;
            }
        }
        return -1;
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

    /** Returns the text that follows "line N" in a message about a cell, such as {@code ", column 3 (age): "}. */
    String place(int column) {
        return ", column " + (column + 1) + (hasHeader ? " (" + names.get(column) + "): " : ": ");
    }

    /** Returns what the user would write in an option to refer to a column: its name, or else its number from 1. */
    String optionName(int column) {
        return isNamed() ? names.get(column) : Integer.toString(column + 1);
    }

    String describe() {
        return context.options.isFromRecords
                ? "a table"
                : dialect.delimiter() == Delimiter.FAST_TEXT
                        ? "lines with fastText's labels"
                        : "CSV with " + dialect.delimiter().plural + (hasHeader ? " and a header" : " and no header");
    }
}
