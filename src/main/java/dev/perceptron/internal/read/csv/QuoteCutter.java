package dev.perceptron.internal.read.csv;

import dev.perceptron.internal.read.Cutter;
import dev.perceptron.internal.rows.Limits;

/**
 * Finds where records end in a table, whose quoted cells may hold line breaks. FastCSV would take a quote after a space
 * for text, and end an open cell at the end of the file without a word; so this moves such spaces inside their quotes,
 * where they are trimmed, and finds quotes that do not pair up.
 */
final class QuoteCutter extends Cutter {
    private static final String REMEDY = "; close it, or if quotes are ordinary characters here, say `quotes no`";

    private final char delimiter;
    private final boolean hasQuotes;

    /** Whether any quote that does not enclose a whole cell is a fault, as it is with tabs. */
    private final boolean isStrict;

    /** The lines within quoted cells so far. */
    private int quotedLines;

    QuoteCutter(Delimiter delimiter, boolean hasQuotes, boolean isStrict) {
        this.delimiter = delimiter.character;
        this.hasQuotes = hasQuotes;
        this.isStrict = isStrict;
    }

    boolean foundFault() {
        return fault != null;
    }

    boolean foundQuotedLines() {
        return quotedLines > 0;
    }

    @Override
    protected void cut(char[] text, int length, boolean isAll) {
        int count = 0;
        quotedLines = 0;
        for (int i = 0; i < length; i++) {
            char c = text[i];
            if (c == '"' && hasQuotes && opensCell(text, i)) {
                i = skipQuoted(text, i, length, isAll);
            } else if (c < ' ' && endsLine(text, i, length)) {
                end = i + 1;
                lines = ++count + quotedLines;
            }
        }
    }

    private boolean isBoundary(char c) {
        return c == delimiter || c == '\n' || c == '\r';
    }

    private boolean opensCell(char[] text, int quote) {
        int start = quote;
        while (start > 0 && text[start - 1] == ' ' && delimiter != ' ') {
            start--;
        }
        if (start > 0 && !isBoundary(text[start - 1])) {
            return false;
        }
        text[quote] = ' ';
        text[start] = '"';
        return true;
    }

    /** Returns the place of the closing quote, or {@code length} if that is not known or is at fault. */
    private int skipQuoted(char[] text, int open, int length, boolean isAll) {
        int linesBefore = quotedLines;
        for (int i = open + 1; i < length; i++) {
            if (text[i] != '"') {
                quotedLines += endsLine(text, i, length) ? 1 : 0;
            } else if (i + 1 < length && text[i + 1] == '"') {
                i++;
            } else {
                int after = i + 1;
                while (after < length && text[after] == ' ' && delimiter != ' ') {
                    after++;
                }
                if (after < length && isBoundary(text[after])) {
                    text[i] = ' ';
                    text[after - 1] = '"';
                    return after - 1;
                } else if (after < length && (isStrict || quotedLines > linesBefore)) {
                    fault = "a quote opens a cell, and its closing quote seems to be missing" + REMEDY;
                }
                return after == length || fault != null ? length : i;
            }
        }
        if (isAll || length - open > Limits.LINE_LENGTH) {
            fault = "a cell has no closing quote"
                    + (isAll ? "" : " within the limit of " + Limits.LINE_LENGTH + " characters") + REMEDY;
        }
        return length;
    }
}
