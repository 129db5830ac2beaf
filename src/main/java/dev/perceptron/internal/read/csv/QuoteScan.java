package dev.perceptron.internal.read.csv;

import dev.perceptron.internal.rows.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the whole records of some text end, as quoted cells may hold line breaks. FastCSV would take a quote after a space for text, lose a cell with
 * a lone carriage return, and end an open cell without a word. So this moves such spaces inside their quotes, where they are trimmed, makes the return a
 * line feed, and finds quotes that do not pair up.
 */
final class QuoteScan {
    private static final String REMEDY = "; close it, or if quotes are ordinary characters here, say `quotes no`";

    int end;

    /** What is wrong with the record that starts at {@link #end}, if that is known already. */
    @Nullable
    String fault;

    boolean hasQuotedLines;
    private final char delimiter;
    private final boolean isStrict;
    private final char[] text;
    private final int length;

    /** Scans text that ends with a line's end. */
    QuoteScan(Delimiter delimiter, boolean hasQuotes, boolean isStrict, char[] text, int length, boolean endsFile) {
        this.delimiter = delimiter.character;
        this.isStrict = isStrict;
        this.text = text;
        this.length = length;
        for (int i = hasQuotes && nextQuote(0) < length ? 0 : length; i < length; i++) {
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

    private int nextQuote(int from) {
        int i = from;
        while (i < length && text[i] != '"') {
            i++;
        }
        return i;
    }

    private boolean isBoundary(char c) {
        return c == delimiter || c == '\n' || c == '\r';
    }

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

    /** Returns the place of the closing quote, or the text's length if that is not known or is at fault. */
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
