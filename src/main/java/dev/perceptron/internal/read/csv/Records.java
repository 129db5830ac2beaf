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
 * A cursor over the records of a text, built on FastCSV's callbacks. A cell in a plain numeric column is parsed
 * immediately. Every other cell is trimmed and <em>deferred</em>: copied to a buffer for the caller to process after
 * the record ends. Processing those inside FastCSV's loop would take the JIT compiler half a second to compile, during
 * which it compiles nothing else.
 */
final class Records extends CsvCallbackHandler<Boolean> {
    /** The cells that were parsed immediately, indexed by their slot in a coded row. */
    final float[] numbers;

    /** The line on which the record starts, counted from 0; after the last record, the number of lines. */
    int line;

    int cells;
    boolean isBlank;

    /** Whether a blank record was written as {@code ""}. */
    boolean isQuoted;

    /**
     * The number of deferred cells. Cell {@code i} is in column {@code columns[i]}, and is {@link #text} from
     * {@code starts[i]} to {@code starts[i + 1]}.
     */
    int deferred;

    int[] columns = new int[16];
    int[] starts = new int[17];
    char[] text = new char[256];

    private final Delimiter delimiter;
    private final boolean hasQuotes;
    private final int[] plainSlots;
    private Iterator<Boolean> parser = Collections.emptyIterator();

    /** {@code plainSlots} has the slot of each column that is parsed immediately, and -1 for the others. */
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

    /** Returns the text of a deferred cell. The index counts deferred cells, not columns. */
    String cell(int index) {
        return new String(text, starts[index], starts[index + 1] - starts[index]);
    }

    @Override
    protected void beginRecord(long startingLine) {
        line = (int) startingLine - 1;
        cells = 0;
        deferred = 0;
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
        defer(field, offset, offset + length, quoted);
    }

    static boolean hasLeadingZero(char[] text, int from, int to) {
        return to - from > 1 && Numbers.isDigit(text[from + 1]) && text[from] == '0';
    }

    private void defer(char[] field, int start, int end, boolean quoted) {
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
        if (deferred == columns.length) {
            columns = Arrays.copyOf(columns, 2 * deferred);
            starts = Arrays.copyOf(starts, 2 * deferred + 1);
        }
        int length = starts[deferred] + to - from;
        text = length <= text.length ? text : Arrays.copyOf(text, Capacity.grown(length));
        System.arraycopy(field, from, text, starts[deferred], to - from);
        columns[deferred] = cells++;
        starts[++deferred] = length;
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
