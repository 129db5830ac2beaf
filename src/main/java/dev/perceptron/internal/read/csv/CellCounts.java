package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.read.ReadContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Statistics on the cells of one chunk or of a whole file, from which the notes are written. For a chunk it also holds
 * the per-row data for the listeners.
 */
final class CellCounts {
    private static final long NEVER = Long.MAX_VALUE / 2;

    /** The number of missing cells in each column. */
    final long[] gaps;

    /** The columns with a number that has a leading zero. */
    final BitSet zeroPadded = new BitSet();

    /** For each row of a chunk, the raw cells that the {@code keep} option asks for. */
    final List<List<String>> kept = new ArrayList<>();

    /** For each row of a chunk, the values that the model does not know. Filled only if there is a listener. */
    final List<List<String>> unseenByRow = new ArrayList<>();

    /** The number of text cells whose value the model does not know. */
    long unseen;

    /** The number of non-empty cells to the right of the table's last column. */
    long spilled;

    private long emptyRows;

    // The first line with an empty row, with a decimal point, and with a decimal comma.
    private long firstEmpty = NEVER;
    private long firstPoint = NEVER;
    private long firstComma = NEVER;

    CellCounts(int columns) {
        gaps = new long[columns];
    }

    void countEmptyRow(int line) {
        emptyRows++;
        firstEmpty = Math.min(firstEmpty, line);
    }

    void countMark(char mark, int line) {
        if (mark == '.') {
            firstPoint = Math.min(firstPoint, line);
        } else {
            firstComma = Math.min(firstComma, line);
        }
    }

    /** Adds a chunk's counts to these, checks that decimal marks are not mixed, and calls the per-row listeners. */
    void add(CellCounts chunk, long firstLine, Schema schema, ReadContext context) {
        for (int column = 0; column < gaps.length; column++) {
            gaps[column] += chunk.gaps[column];
        }
        zeroPadded.or(chunk.zeroPadded);
        unseen += chunk.unseen;
        spilled += chunk.spilled;
        emptyRows += chunk.emptyRows;
        firstEmpty = Math.min(firstEmpty, firstLine + chunk.firstEmpty);
        firstPoint = Math.min(firstPoint, firstLine + chunk.firstPoint);
        firstComma = Math.min(firstComma, firstLine + chunk.firstComma);
        if (schema.decimalMark() == DecimalMark.UNKNOWN && Math.max(firstPoint, firstComma) < NEVER) {
            throw context.uncheckedError("line " + Math.max(firstPoint, firstComma)
                    + ": the file has both points and commas as decimal marks; write one kind");
        }
        chunk.kept.forEach(context.options.onKept);
        if (context.options.onUnseen != null) {
            chunk.unseenByRow.forEach(context.options.onUnseen);
        }
    }

    /** Adds the notes for a whole file. {@code roles} gives each column's role. */
    void report(IntFunction<Columns.Role> roles, Schema schema, ReadContext context) {
        long numbers = 0, texts = 0;
        for (int column = 0; column < gaps.length; column++) {
            Columns.Role role = roles.apply(column);
            if (role == Columns.Role.NUMBER || role == Columns.Role.TIME) {
                numbers += gaps[column];
            } else if (role == Columns.Role.TEXT) {
                texts += gaps[column];
            }
        }
        context.noteCount(
                "skipped ",
                emptyRows,
                "row",
                " of empty cells, from line " + firstEmpty + "; NA in a cell makes a row count");
        context.noteCount(
                "left out ", spilled, "cell", " in nameless columns at the right; a heading makes a column count");
        context.noteCount("filled ", numbers, "cell", " with the training mean of the column");
        context.noteCount("set no indicator for ", texts, "empty text cell", "");
        context.noteCount(
                "found ",
                unseen,
                "text cell",
                " with a value unseen in training, which weighs nothing until the model trains on it");
        if (firstComma < NEVER && schema.decimalMark() != '.') {
            context.note("read commas in numbers as decimal marks");
        }
        Dialect dialect = schema.head().dialect;
        if (!dialect.hasQuotes() && context.options.quotes == null && dialect.delimiter() != Delimiter.FAST_TEXT) {
            context.note(
                    "read quotes as ordinary characters, since they do not pair up round whole cells; `quotes yes` says otherwise");
        }
    }
}
