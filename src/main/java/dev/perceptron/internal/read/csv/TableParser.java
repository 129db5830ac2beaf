package dev.perceptron.internal.read.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.WordCells;
import dev.perceptron.internal.features.Words;
import dev.perceptron.internal.read.ChunkParser;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.Reading;
import dev.perceptron.internal.read.Spellings;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;

/**
 * Turns a chunk of a table into rows of coded cells, as {@link TableEncoder} describes them. Codes and labels are ids in
 * this parser's own spellings, until the merge gives them the whole file's.
 */
final class TableParser extends ChunkParser {
    private final Schema schema;
    private final Schema.Kind[] kinds;
    private final Reading reading;
    private final Handler handler;
    private final Row row = new Row();

    /** The columns in which this parser has met a word. */
    final BitSet withWords = new BitSet();

    /** The columns of numbers in which it has met one with a leading zero. */
    final BitSet withLeadingZeros = new BitSet();

    /** The gaps in each column of this chunk. */
    final int[] gaps;

    /** The first lines on which this parser has met a decimal point and a decimal comma, if it had to look. */
    final long[] firstMarks = {Long.MAX_VALUE, Long.MAX_VALUE};

    /** The cells to keep, for each row of this chunk. */
    final Queue<List<String>> kept = new ArrayDeque<>();

    TableParser(Schema schema, Reading reading) {
        this.schema = schema;
        this.reading = reading;
        kinds = schema.kinds();
        gaps = new int[kinds.length];
        handler = new Handler();
    }

    long emptyRows() {
        return handler.emptyRows;
    }

    long firstEmptyLine() {
        return firstLine - 1 + handler.firstEmptyLine;
    }

    @Override
    protected void parse() throws BadFileException {
        Arrays.fill(gaps, 0);
        handler.emptyRows = 0;
        try {
            for (Iterator<Boolean> records = schema.head().dialect.rows(handler, text, length);
                    records.hasNext();
                    records.next()) {
                handler.finishRow();
            }
        } catch (CsvParseException e) {
            Dialect.rethrowErrors(e);
            throw reading.bad("line " + handler.line() + ": a cell is longer than the limit of " + Limits.LINE_LENGTH
                    + " characters");
        }
    }

    private final class Handler extends CellHandler {
        /** Whether a column's cells are numbers with a decimal point and without an origin. */
        private final boolean[] isPlain = new boolean[kinds.length];

        private float[] values = {};
        private char[] copy = {};
        private final String[] written = new String[schema.kept().isEmpty() ? 0 : kinds.length];
        private int surplus;
        private final WordCells words = new WordCells(kinds.length);
        /**
         * The row's cells that are not plain numbers, which wait for its end. Dealing with them inside FastCSV's loop would
         * cost the JIT compiler half a second, in which it compiles nothing else.
         */
        private char[] waiting = new char[256];

        private final int[] waitingColumns = new int[kinds.length];
        private final int[] waitingEnds = new int[kinds.length + 1];
        private int waitingCount;

        Handler() {
            super(schema.head().dialect.delimiter());
            for (int column = 0; column < kinds.length; column++) {
                isPlain[column] = kinds[column].isNumber()
                        && schema.decimalMark() == '.'
                        && schema.origins()[column] == 0
                        && !schema.kept().contains(column);
            }
        }

        long line() {
            return firstLine - 1 + line;
        }

        @Override
        protected void beginRecord(long startingLine) {
            super.beginRecord(startingLine);
            values = row.startFloats(kinds.length);
            row.label = Row.NO_LABEL;
            surplus = 0;
            waitingCount = 0;
        }

        void finishRow() throws BadFileException {
            if (cells < kinds.length || surplus > 0) {
                throw reading.bad(
                        "line " + line() + " has " + Messages.count(cells, "cell") + ", and the table " + kinds.length);
            }
            for (int i = 0; i < waitingCount; i++) {
                values[waitingColumns[i]] = code(waitingColumns[i], waitingEnds[i], waitingEnds[i + 1]);
            }
            if (written.length > 0) {
                kept.add(schema.kept().stream().map(column -> written[column]).toList());
            }

            words.appendTo(row);
            rows.add(row);
        }

        @Override
        boolean shortcut(char[] characters, int from, int to) {
            if (cells >= isPlain.length || !isPlain[cells] || hasLeadingZero(characters, from, to)) {
                return false;
            }
            values[cells] = Numbers.parse(characters, from, to);
            return Math.abs(values[cells]) <= Float.MAX_VALUE;
        }

        private static boolean hasLeadingZero(char[] characters, int from, int to) {
            return to - from > 1 && characters[from] == '0' && Numbers.isDigit(characters[from + 1]);
        }

        @Override
        void cell(char[] characters, int from, int to) {
            if (cells >= kinds.length) {
                surplus += from < to ? 1 : 0;
                return;
            }
            int start = waitingEnds[waitingCount];
            int end = start + to - from;
            waiting = end <= waiting.length ? waiting : Arrays.copyOf(waiting, Capacity.grown(end));
            System.arraycopy(characters, from, waiting, start, to - from);
            waitingColumns[waitingCount++] = cells;
            waitingEnds[waitingCount] = end;
        }

        /** Returns the coded cell for a stretch of the waiting text. */
        private float code(int column, int from, int to) throws BadFileException {
            if (written.length > 0 && schema.kept().contains(column)) {
                written[column] = new String(waiting, from, to - from);
            }
            if (kinds[column] == Schema.Kind.SKIPPED) {
                return 0;
            } else if (kinds[column] == Schema.Kind.WORDS) {
                String cell = new String(waiting, from, to - from);
                float start = words.begin();
                Words.split(
                        Cells.isGap(cell) ? "" : cell,
                        (word, first, end) -> words.add(spellings.find(column, word, first, end, 0).id));
                return start;
            }
            float number = kinds[column].isNumber() ? number(column, from, to) : Float.NaN;
            return Float.isFinite(number)
                    ? number
                    : other(column, spellings.find(column, waiting, from, to, line()), number);
        }

        /** A number with the other decimal mark is not a number. */
        private float number(int column, int from, int to) {
            copy = copy.length < to - from ? new char[to - from] : copy;
            char found = DecimalMark.UNKNOWN;
            for (int i = from; i < to; i++) {
                found = waiting[i] == ',' || waiting[i] == '.' ? waiting[i] : found;
                copy[i - from] = waiting[i] == ',' ? '.' : waiting[i];
            }
            float value = Numbers.parse(copy, 0, to - from, schema.origins()[column]);
            if (Float.isNaN(value) || found == DecimalMark.UNKNOWN) {
                if (!Float.isNaN(value) && hasLeadingZero(waiting, from, to)) {
                    withLeadingZeros.set(column);
                }
                return value;
            }
            firstMarks[found == '.' ? 0 : 1] = Math.min(firstMarks[found == '.' ? 0 : 1], line());
            return schema.decimalMark() == DecimalMark.UNKNOWN || schema.decimalMark() == found ? value : Float.NaN;
        }

        /** Every cell but a number. */
        private float other(int column, Spellings.Entry entry, float number) throws BadFileException {
            if (Cells.isGap(entry.text, schema.spellings()[column])) {
                gaps[column]++;
                return kinds[column] == Schema.Kind.LABEL ? 0 : Float.NaN;
            } else if (kinds[column] == Schema.Kind.LABEL) {
                row.label = entry.id;
                return 0;
            } else if (kinds[column].isNumber()) {
                checkStrayWord(column, entry.text, number);
            }
            withWords.set(column);
            return TableEncoder.cellOf(entry.id);
        }

        /** Refuses what stands among numbers, unless the whole file is to decide on it. */
        private void checkStrayWord(int column, String cell, float number) throws BadFileException {
            if (cell.equals(schema.head().headings.get(column))) {
                throw reading.bad("line " + line() + " repeats the header; remove it");
            }
            boolean isNumeric = Cells.isNumeric(cell);
            if (kinds[column] == Schema.Kind.LIKELY_NUMBER && !isNumeric) {
                return;
            }
            throw reading.bad(schema.head().place(line(), column)
                    + Messages.quote(cell)
                    + Numbers.complaint(cell, number)
                    + (isNumeric && Float.isNaN(number) && !Numbers.isInfinity(cell)
                            ? " that can be read: write plain digits with one kind of decimal mark"
                            : "; correct it")
                    + (reading.expected == null ? ", or name the column in `text` or `ignore`" : ""));
        }
    }
}
