package dev.perceptron.internal.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.WordCells;
import dev.perceptron.internal.features.Words;
import dev.perceptron.internal.io.ChunkParser;
import dev.perceptron.internal.io.Messages;
import dev.perceptron.internal.io.Reading;
import dev.perceptron.internal.io.Spellings;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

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
        private final Words.Sink onWord = (word, from, to) -> words.add(spellings.find(cells, word, from, to, 0).id);

        /** The row's gaps, which count only if it is not blank. */
        private final int[] gapColumns = new int[kinds.length];

        private int gapCount;

        /** A bad cell waits for the end of its row, since a cell too few or too many is the likelier cause. */
        private @Nullable BadFileException cellFault;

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
            gapCount = 0;
        }

        void finishRow() throws BadFileException {
            if (cells < kinds.length || surplus > 0) {
                throw reading.bad(
                        "line " + line() + " has " + Messages.count(cells, "cell") + ", and the table " + kinds.length);
            } else if (cellFault != null) {
                throw cellFault;
            }
            for (int i = 0; i < gapCount; i++) {
                gaps[gapColumns[i]]++;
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
            if (cells < written.length && schema.kept().contains(cells)) {
                written[cells] = new String(characters, from, to - from);
            }
            if (cells >= kinds.length) {
                surplus += from < to ? 1 : 0;
                return;
            } else if (kinds[cells] == Schema.Kind.WORDS) {
                String cell = new String(characters, from, to - from);
                values[cells] = words.begin();
                Words.split(Cells.isGap(cell) ? "" : cell, onWord);
                return;
            }
            float number = kinds[cells].isNumber() ? number(characters, from, to) : Float.NaN;
            values[cells] = kinds[cells] == Schema.Kind.SKIPPED
                    ? 0
                    : Float.isFinite(number)
                            ? number
                            : other(spellings.find(cells, characters, from, to, line()), number);
        }

        /** A number with the other decimal mark is not a number. */
        private float number(char[] characters, int from, int to) {
            copy = copy.length < to - from ? new char[to - from] : copy;
            char found = DecimalMark.UNKNOWN;
            for (int i = from; i < to; i++) {
                found = characters[i] == ',' || characters[i] == '.' ? characters[i] : found;
                copy[i - from] = characters[i] == ',' ? '.' : characters[i];
            }
            float value = Numbers.parse(copy, 0, to - from, schema.origins()[cells]);
            if (Float.isNaN(value) || found == DecimalMark.UNKNOWN) {
                withLeadingZeros.set(
                        cells,
                        withLeadingZeros.get(cells) || (!Float.isNaN(value) && hasLeadingZero(characters, from, to)));
                return value;
            }
            firstMarks[found == '.' ? 0 : 1] = Math.min(firstMarks[found == '.' ? 0 : 1], line());
            return schema.decimalMark() == DecimalMark.UNKNOWN || schema.decimalMark() == found ? value : Float.NaN;
        }

        /** Every cell but a number. */
        private float other(Spellings.Entry entry, float number) {
            if (Cells.isGap(entry.text, schema.spellings()[cells])) {
                gapColumns[gapCount++] = cells;
                return kinds[cells] == Schema.Kind.LABEL ? 0 : Float.NaN;
            } else if (kinds[cells] == Schema.Kind.LABEL) {
                row.label = entry.id;
                return 0;
            } else if (kinds[cells].isNumber() && cellFault == null) {
                cellFault = faultOf(entry.text, number);
            }
            withWords.set(cells);
            return TableEncoder.cellOf(entry.id);
        }

        private @Nullable BadFileException faultOf(String cell, float number) {
            if (cell.equals(schema.head().headings.get(cells))) {
                return reading.bad("line " + line() + " repeats the header; remove it");
            }
            boolean isNumeric = Cells.isNumeric(cell);
            if (kinds[cells] == Schema.Kind.LIKELY_NUMBER && !isNumeric) {
                return null;
            }
            return reading.bad(schema.head().place(line(), cells)
                    + Messages.quote(cell)
                    + Numbers.complaint(cell, number)
                    + (isNumeric && Float.isNaN(number) && !Numbers.isInfinity(cell)
                            ? " that can be read: write plain digits with one kind of decimal mark"
                            : "; correct it")
                    + (reading.expected == null ? ", or name the column in `text` or `ignore`" : ""));
        }
    }
}
