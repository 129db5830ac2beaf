package dev.perceptron.internal.read.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import dev.perceptron.internal.features.Cells;

/** Takes FastCSV's fields in place, trims them, and passes over blank rows. Each other row yields one result. */
abstract class CellHandler extends CsvCallbackHandler<Boolean> {
    private final boolean runsOfSpaces;
    private boolean blank;
    private boolean quoted;

    /** The line on which the row starts, counted from the parser's start. */
    long line;

    /** The row's cells so far. */
    int cells;

    /** The rows that had cells, all of them empty. */
    long emptyRows;

    long firstEmptyLine;

    CellHandler(Delimiter delimiter) {
        runsOfSpaces = delimiter == Delimiter.SPACES;
    }

    /** Takes cell number {@link #cells}. */
    abstract void cell(char[] text, int from, int to);

    /** Takes cell number {@link #cells} untrimmed if it can, which must mean that it is not blank. */
    boolean shortcut(char[] text, int from, int to) {
        return false;
    }

    @Override
    protected void beginRecord(long startingLine) {
        line = startingLine;
        cells = 0;
        blank = true;
    }

    @Override
    protected final void addField(char[] text, int offset, int length, boolean isQuoted) {
        if (shortcut(text, offset, offset + length)) {
            blank = false;
            cells++;
        } else {
            trim(text, offset, offset + length, isQuoted);
        }
    }

    private void trim(char[] text, int start, int end, boolean isQuoted) {
        int from = start;
        int to = end;
        while (from < to && Cells.isSpace(text[from])) {
            from++;
        }
        while (from < to && Cells.isSpace(text[to - 1])) {
            to--;
        }
        if (from < to || !runsOfSpaces || isQuoted) {
            quoted = isQuoted;
            blank &= from == to;
            cell(text, from, to);
            cells++;
        }
    }

    @Override
    protected final RecordType getRecordType() {
        return blank ? RecordType.EMPTY : RecordType.DATA;
    }

    @Override
    protected final int getFieldCount() {
        return cells;
    }

    @Override
    protected final void setComment(char[] text, int offset, int length) {
        throw new IllegalStateException("comments are switched off");
    }

    @Override
    protected final void setEmpty() {
        blank = true;
    }

    @Override
    protected final Boolean buildRecord() {
        if (blank && (cells > 1 || (cells == 1 && quoted)) && emptyRows++ == 0) {
            firstEmptyLine = line;
        }
        return true;
    }
}
