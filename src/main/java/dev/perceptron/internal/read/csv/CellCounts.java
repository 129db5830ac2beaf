package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.ReadContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;

/** What parsing met besides the rows, in a chunk or in the whole file. */
final class CellCounts {
    private static final long NEVER = Long.MAX_VALUE / 2;

    /** By column. */
    final long[] gaps;

    /** The columns with a number that has a leading zero. */
    final BitSet padded = new BitSet();

    /** The cells to keep, for each row of a chunk. */
    final List<List<String>> kept = new ArrayList<>();

    /** The values that the model does not know, for each row of a chunk, if they are wanted. */
    final List<List<String>> unseenByRow = new ArrayList<>();

    long unseen;
    long spilled;
    private long emptyRows;

    // The first line with each.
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

    /** Adds a chunk's tally, and hands on its kept cells. */
    void add(CellCounts chunk, long firstLine, Schema schema, ReadContext context) throws BadFileException {
        for (int column = 0; column < gaps.length; column++) {
            gaps[column] += chunk.gaps[column];
        }
        padded.or(chunk.padded);
        unseen += chunk.unseen;
        spilled += chunk.spilled;
        emptyRows += chunk.emptyRows;
        firstEmpty = Math.min(firstEmpty, firstLine + chunk.firstEmpty);
        firstPoint = Math.min(firstPoint, firstLine + chunk.firstPoint);
        firstComma = Math.min(firstComma, firstLine + chunk.firstComma);
        if (schema.decimalMark() == DecimalMark.UNKNOWN && Math.max(firstPoint, firstComma) < NEVER) {
            throw context.bad("line " + Math.max(firstPoint, firstComma)
                    + ": the file has both points and commas as decimal marks; write one kind");
        }
        chunk.kept.forEach(context.hints.onKept);
        if (context.hints.onUnseen != null) {
            chunk.unseenByRow.forEach(context.hints.onUnseen);
        }
    }

    /** Writes the notes on a whole file, whose columns have these roles. */
    void report(IntFunction<Columns.Role> roles, Schema schema, ReadContext context) {
        long numbers = 0, texts = 0;
        for (int column = 0; column < gaps.length; column++) {
            Columns.Role role = roles.apply(column);
            numbers += role == Columns.Role.NUMBER || role == Columns.Role.TIME ? gaps[column] : 0;
            texts += role == Columns.Role.TEXT ? gaps[column] : 0;
        }
        note(
                context,
                "skipped ",
                emptyRows,
                "row",
                " of empty cells, from line " + firstEmpty + "; NA in a cell makes a row count");
        note(
                context,
                "left out ",
                spilled,
                "cell",
                " in nameless columns at the right; a heading makes a column count");
        note(context, "filled ", numbers, "cell", " with the training mean of the column");
        note(context, "set no indicator for ", texts, "empty text cell", "");
        note(
                context,
                "found ",
                unseen,
                "text cell",
                " with a value unseen in training, which weighs nothing until the model trains on it");
        if (firstComma < NEVER && schema.decimalMark() != '.') {
            context.note("read commas in numbers as decimal marks");
        }
        Dialect dialect = schema.head().dialect;
        if (!dialect.hasQuotes() && context.hints.quotes == null && dialect.delimiter() != Delimiter.FAST_TEXT) {
            context.note(
                    "read quotes as ordinary characters, since they do not pair up round whole cells; `quotes yes` says otherwise");
        }
    }

    private static void note(ReadContext context, String before, long count, String noun, String after) {
        if (count > 0) {
            context.note(before + Messages.count(count, noun) + after);
        }
    }
}
