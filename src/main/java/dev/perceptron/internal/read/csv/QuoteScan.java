package dev.perceptron.internal.read.csv;

import dev.perceptron.internal.rows.Limits;
import org.jspecify.annotations.Nullable;

/**
 * A pass over the quotes in a text before FastCSV parses it. It finds the end of the last complete record, since quoted
 * cells may contain line breaks.
 *
 * <p>It also works around three behaviours of FastCSV, partly by editing the text in place. FastCSV treats a quote
 * after a space as ordinary text, so spaces around a quoted cell are moved inside the quotes, where they are trimmed
 * later. It loses a cell that contains a lone carriage return, so that becomes a line feed. And it silently accepts an
 * unclosed quote, so that is reported here.
 */
final class QuoteScan {
    private static final String REMEDY = "; close it, or if quotes are ordinary characters here, say `quotes no`";

    /** The index just after the last complete record. */
    int end;

    /**
     * The error in the record that starts at {@link #end}. Null if there is none, or if more text could complete it.
     */
    @Nullable
    String fault;

    /** Whether any quoted cell contains a line break. */
    boolean hasQuotedLines;

    private final char delimiter;
    private final boolean isStrict;
    private final char[] text;
    private final int length;

    /** Scans text that ends with a line break. */
    QuoteScan(Delimiter delimiter, boolean hasQuotes, boolean isStrict, char[] text, int length, boolean endsFile) {
        this.delimiter = delimiter.character;
        this.isStrict = isStrict;
        this.text = text;
        this.length = length;
        if (!hasQuotes || !containsQuote()) {
            end = length;
            return;
        }
        for (int i = 0; i < length; i++) {
            if (text[i] == '"' && opensCell(i)) {
                i = skipQuoted(i, endsFile);
                if (i == length) {
                    return;
                }
            } else if (text[i] == '\n' || text[i] == '\r') {
                end = i + 1;
            }
        }
        end = length;
    }

    private boolean containsQuote() {
        int i = 0;
        while (i < length && text[i] != '"') {
            i++;
        }
        return i < length;
    }

    private boolean isBoundary(char c) {
        return c == delimiter || c == '\n' || c == '\r';
    }

    /** Returns whether only spaces precede a quote in its cell. If so, it also moves the quote in front of them. */
    private boolean opensCell(int quote) {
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

    /** Returns the index of the closing quote, or {@link #length} if the cell is unclosed or has an error. */
    private int skipQuoted(int open, boolean endsFile) {
        boolean hasLines = false;
        for (int i = open + 1; i < length; i++) {
            if (text[i] == '\n' || text[i] == '\r') {
                hasLines = hasQuotedLines = true;
                text[i] = i + 1 < length && text[i + 1] == '\n' ? text[i] : '\n';
            } else if (text[i] == '"' && text[i + 1] == '"') {
                i++;
            } else if (text[i] == '"') {
                int after = i + 1;
                while (text[after] == ' ' && delimiter != ' ') {
                    after++;
                }
                if (isBoundary(text[after])) {
                    text[i] = ' ';
                    text[after - 1] = '"';
                    return after - 1;
                }
                fault = isStrict || hasLines
                        ? "a quote opens a cell, and its closing quote seems to be missing" + REMEDY
                        : null;
                return fault == null ? i : length;
            }
        }
        if (endsFile || length - open > Limits.LINE_LENGTH) {
            fault = "a cell has no closing quote"
                    + (length - open > Limits.LINE_LENGTH
                            ? " within the limit of " + Limits.LINE_LENGTH + " characters"
                            : "")
                    + REMEDY;
        }
        return length;
    }
}
