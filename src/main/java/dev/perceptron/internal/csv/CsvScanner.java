package dev.perceptron.internal.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.features.Vocabulary;
import dev.perceptron.internal.io.FileFailure;
import dev.perceptron.internal.io.Messages;
import dev.perceptron.internal.io.Reading;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns each row of a table into one float per cell: its number, its code in the column's vocabulary, or NaN for a gap.
 * The label column, if it is known, goes into the row's label instead.
 */
final class CsvScanner extends CellHandler {
    enum Kind {
        NUMBER,
        TEXT,
        LABEL,
        SKIPPED,
        /** Nothing but gaps so far. */
        UNDECIDED
    }

    /** Text that has not repeated in this many rows is an identifier, and is no longer remembered. */
    private static final int SURELY_IDENTIFIER = 10_000;

    final Kind[] kinds;
    final @Nullable Vocabulary[] vocabularies;

    /** Whether a column stays text whatever it holds. */
    final boolean[] settled;

    /** Where a text column that is not settled has its first word. */
    final long[] firstWordLines;

    private final CsvHead head;
    private final Reading reading;
    private final DecimalMark decimals;
    private final Vocabulary labelVocabulary = new Vocabulary();
    private final Row row = new Row();
    private float[] values = {};
    private byte[] bytes = {};

    /** Rows are bytes for as long as every cell of the file has fitted one. */
    private boolean fitsBytes = true;

    private boolean inData;
    private int surplus;
    private boolean spansLines;

    /** A bad cell waits for the end of its row, since a cell too few or too many is the likelier cause. */
    private @Nullable BadFileException fault;

    CsvScanner(CsvHead head, Kind[] kinds, Reading reading) throws BadFileException {
        super(head.delimiter == Delimiter.SPACES);
        this.head = head;
        this.kinds = kinds;
        this.reading = reading;
        vocabularies = new Vocabulary[kinds.length];
        settled = new boolean[kinds.length];
        firstWordLines = new long[kinds.length];
        boolean[] isNumber = new boolean[kinds.length];
        for (int column = 0; column < kinds.length; column++) {
            isNumber[column] = kinds[column] == Kind.NUMBER;
            String doubtful = isNumber[column] && head.delimiter == Delimiter.SEMICOLON
                    ? DecimalMark.doubtfulPoint(head, column)
                    : "";
            if (!doubtful.isEmpty()) {
                throw reading.bad(
                        "in column " + Messages.quote(head.names.get(column)) + ", the point in " + doubtful
                                + " could mark thousands or decimals; save the file without thousands separators, or with commas between its cells");
            }
        }
        decimals = new DecimalMark(head, isNumber);
    }

    /** Hands each row of data to {@code action}. */
    void scan(Reader text, Consumer<Row> action) throws IOException {
        Iterator<Boolean> rows = head.delimiter.parser().build(this, text).iterator();
        while (hasNext(rows)) {
            rows.next();
            if (inData) {
                if (cells < kinds.length || surplus > 0) {
                    throw reading.bad("line " + line + " has " + Messages.count(cells, "cell") + ", and the table "
                            + kinds.length + (spansLines ? "; a closing quote seems to be missing" : ""));
                }
                if (fault != null) {
                    throw fault;
                }
                reading.tick();
                action.accept(row);
            }
        }
        if (emptyRows > 0) {
            reading.note("skipped " + Messages.count(emptyRows, "row") + " of empty cells, from line " + firstEmptyLine
                    + "; NA in a cell makes a row count");
        }
        if (decimals.isComma()) {
            reading.note("read commas in numbers as decimal marks");
        }
    }

    private boolean hasNext(Iterator<Boolean> rows) throws IOException {
        try {
            return rows.hasNext();
        } catch (UncheckedIOException | CsvParseException e) {
            Throwable cause = e;
            while (cause.getCause() != null && !(cause instanceof IOException)) {
                cause = cause.getCause();
            }
            if (cause instanceof IOException failure) {
                throw FileFailure.of(reading.name, "near line " + line + ": ", failure);
            }
            throw reading.bad("line " + line + ": a cell is longer than the limit of " + Limits.LINE_LENGTH
                    + " characters, or its quote never closes");
        }
    }

    @Override
    protected void beginRecord(long startingLine) {
        super.beginRecord(startingLine);
        inData = startingLine >= head.sample.get(0).number();
        if (fitsBytes) {
            bytes = row.startBytes(kinds.length);
        } else {
            values = row.startFloats(kinds.length);
        }
        row.label = Row.NO_LABEL;
        surplus = 0;
        spansLines = false;
    }

    @Override
    boolean shortcut(char[] text, int offset, int length) {
        if (!fitsBytes || cells >= kinds.length || kinds[cells] != Kind.NUMBER) {
            return false;
        }
        int value = Numbers.small(text, offset, offset + length);
        if (value >>> 8 != 0) {
            return false;
        }
        bytes[cells] = (byte) value;
        return true;
    }

    @Override
    void cell(char[] text, int from, int to) {
        if (!inData) {
            return;
        }
        if (cells >= kinds.length) {
            surplus += from < to ? 1 : 0;
            return;
        }
        float value = value(text, from, to);
        if (fitsBytes) {
            bytes[cells] = (byte) value;
            if ((bytes[cells] & 0xFF) == value) {
                return;
            }
            values = row.toFloats(kinds.length);
            fitsBytes = false;
        }
        values[cells] = value;
    }

    private float value(char[] text, int from, int to) {
        float number = kinds[cells] == Kind.NUMBER ? decimals.parse(text, from, to) : Float.NaN;
        return Math.abs(number) <= Float.MAX_VALUE ? number : other(text, from, to, number);
    }

    /** Every cell but a plain number, kept out of the hot path. */
    private float other(char[] text, int from, int to, float number) {
        for (int i = from; quoted && i < to; i++) {
            spansLines |= text[i] == '\n' || text[i] == '\r';
        }
        try {
            // The parser ends a quoted cell at the end of the file without a word, and with it all the rows in between.
            if (quoted && kinds[cells] != Kind.NUMBER && swallowsRows(text, from, to)) {
                throw reading.bad(place(line, cells)
                        + "a quoted cell holds whole rows, so its closing quote seems to be missing");
            }
            return switch (kinds[cells]) {
                case NUMBER -> gap(from == to ? "" : new String(text, from, to - from), number);
                case TEXT -> text(text, from, to);
                case LABEL -> label(text, from, to);
                case SKIPPED -> 0;
                case UNDECIDED -> decide(text, from, to);
            };
        } catch (BadFileException e) {
            fault = fault == null ? e : fault;
            return 0;
        }
    }

    private boolean swallowsRows(char[] text, int from, int to) {
        int delimiters = Integer.MIN_VALUE;
        for (int i = from; i < to; i++) {
            delimiters =
                    text[i] == '\n' || text[i] == '\r' ? 0 : delimiters + (text[i] == head.delimiter.character ? 1 : 0);
        }
        return kinds[cells] == Kind.LABEL ? delimiters >= 0 : delimiters == kinds.length - 1 && cells == delimiters;
    }

    private float gap(String cell, float number) throws BadFileException {
        if (Cells.isGap(cell)) {
            return Float.NaN;
        }
        if (cell.equals(head.headings.get(cells))) {
            throw reading.bad("line " + line + " repeats the header; remove it");
        }
        String remedy = reading.expected == null ? ", or name the column in `text` or `ignore`" : "";
        throw reading.bad(place(line, cells)
                + Messages.quote(cell)
                + Numbers.complaint(cell, number)
                + (Cells.isNumeric(cell) && Float.isNaN(number) && !Numbers.isInfinity(cell)
                        ? " that can be read: write plain digits with one kind of decimal mark"
                        : "; correct it")
                + remedy);
    }

    String place(long lineNumber, int column) {
        return "line " + lineNumber + ", column " + (column + 1)
                + (head.hasHeader ? " (" + head.names.get(column) + "): " : ": ");
    }

    private float decide(char[] text, int from, int to) {
        String cell = from == to ? "" : new String(text, from, to - from);
        if (Cells.isGap(cell)) {
            return Float.NaN;
        }
        kinds[cells] = Cells.isNumeric(cell) ? Kind.NUMBER : Kind.TEXT;
        return value(text, from, to);
    }

    private float text(char[] text, int from, int to) throws BadFileException {
        Vocabulary vocabulary = vocabularies[cells];
        if (vocabulary == null) {
            vocabulary = new Vocabulary();
            vocabularies[cells] = vocabulary;
        }
        int code = vocabulary.code(text, from, to);
        if (firstWordLines[cells] == 0 && vocabulary.cells > vocabulary.numericCells) {
            firstWordLines[cells] = line;
        }
        if (vocabulary.values.size() > Limits.TEXT_VALUES) {
            throw reading.bad(place(line, cells) + "the column has more than " + Limits.TEXT_VALUES
                    + " different values, which is the limit; leave it out with `ignore`");
        }
        if (!settled[cells]
                && vocabulary.cells == SURELY_IDENTIFIER
                && vocabulary.values.size() == SURELY_IDENTIFIER
                && vocabulary.numericCells < SURELY_IDENTIFIER / 2) {
            kinds[cells] = Kind.SKIPPED;
        }
        return code == Vocabulary.GAP ? Float.NaN : code;
    }

    private float label(char[] text, int from, int to) throws BadFileException {
        int code = labelVocabulary.code(text, from, to);
        if (code >= 0) {
            row.label = reading.label(labelVocabulary.values.get(code));
        }
        return 0;
    }
}
