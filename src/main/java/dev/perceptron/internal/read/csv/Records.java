package dev.perceptron.internal.read.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.read.LineFault;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Limits;
import java.io.CharArrayReader;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;

/**
 * The records of some text, one at a time, from FastCSV. A cell in a column of plain numbers is parsed at once. Every other cell is trimmed, and waits for
 * the record's end: dealing with it inside FastCSV's loop would cost the JIT compiler half a second, in which it compiles nothing else.
 */
final class Records extends CsvCallbackHandler<Boolean> {
    /** The record's plain numbers, by slot. */
    final float[] numbers;

    /** The line on which the record starts, counted from 0; after the last record, the number of lines. */
    int line;

    int cells;
    boolean isBlank;

    /** Whether a blank record was written as {@code ""}. */
    boolean isQuoted;

    /** The cells that wait: their number, their columns, and where each starts in their text. */
    int waiting;

    int[] columns = new int[16];
    int[] starts = new int[17];
    char[] text = new char[256];

    private final Delimiter delimiter;
    private final boolean hasQuotes;
    private final int[] plainSlots;
    private Iterator<Boolean> parser = Collections.emptyIterator();

    /** Takes the slot of each column of plain numbers, and -1 for any other. */
    Records(Delimiter delimiter, boolean hasQuotes, int[] plainSlots, int slots) {
        this.delimiter = delimiter;
        this.hasQuotes = hasQuotes;
        this.plainSlots = plainSlots;
        numbers = new float[slots];
    }

    /** Starts on text that has been through a {@link QuoteScan}. */
    void start(char[] all, int length) {
        parser = CsvReader.builder()
                .fieldSeparator(delimiter.character)
                .quoteCharacter(hasQuotes ? '"' : '\uFFFF')
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(true)
                .maxBufferSize(Limits.LINE_LENGTH)
                .build(this, new CharArrayReader(all, 0, length))
                .iterator();
    }

    /** Moves to the next record, which may be an empty line, and returns whether there is one. */
    boolean next() throws LineFault {
        try {
            return parser.hasNext() && parser.next();
        } catch (CsvParseException wrapped) {
            if (wrapped.getCause() instanceof Error error) {
                throw error; // FastCSV also wraps running out of memory
            }
            throw new LineFault(line, ": a cell is longer than the limit of " + Limits.LINE_LENGTH + " characters");
        }
    }

    /** Returns a waiting cell. */
    String cell(int number) {
        return new String(text, starts[number], starts[number + 1] - starts[number]);
    }

    @Override
    protected void beginRecord(long startingLine) {
        line = (int) startingLine - 1;
        cells = 0;
        waiting = 0;
        isBlank = true;
        isQuoted = false;
    }

    @Override
    protected void addField(char[] field, int offset, int length, boolean quoted) {
        int slot = cells < plainSlots.length ? plainSlots[cells] : -1;
        if (slot >= 0 && !hasLeadingZero(field, offset, offset + length)) {
            numbers[slot] = (float) Numbers.parse(field, offset, offset + length);
            if (Float.isFinite(numbers[slot])) {
                isBlank = false;
                cells++;
                return;
            }
        }
        keep(field, offset, offset + length, quoted);
    }

    static boolean hasLeadingZero(char[] text, int from, int to) {
        return to - from > 1 && Numbers.isDigit(text[from + 1]) && text[from] == '0';
    }

    private void keep(char[] field, int start, int end, boolean quoted) {
        int from = start, to = end;
        while (from < to && Cells.isSpace(field[from])) {
            from++;
        }
        while (from < to && Cells.isSpace(field[to - 1])) {
            to--;
        }
        if ((from == to && delimiter == Delimiter.SPACES && !quoted) || cells > Limits.DENSE_COLUMNS) {
            return;
        }
        if (waiting == columns.length) {
            columns = Arrays.copyOf(columns, 2 * waiting);
            starts = Arrays.copyOf(starts, 2 * waiting + 1);
        }
        int length = starts[waiting] + to - from;
        text = length <= text.length ? text : Arrays.copyOf(text, Capacity.grown(length));
        System.arraycopy(field, from, text, starts[waiting], to - from);
        columns[waiting] = cells++;
        starts[++waiting] = length;
        isBlank &= from == to;
        isQuoted = quoted;
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return cells;
    }

    @Override
    protected void setComment(char[] comment, int offset, int length) {
        throw new IllegalStateException("comments are switched off");
    }

    @Override
    protected void setEmpty() {
        isBlank = true;
    }

    @Override
    protected Boolean buildRecord() {
        return true;
    }
}
