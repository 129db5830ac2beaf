package dev.perceptron.internal.read;

import dev.perceptron.internal.rows.Limits;
import org.jspecify.annotations.Nullable;

/** Finds where the last whole record of some text ends. The text starts at a record's start. */
public class Cutter {
    /** Where the last whole record ends, and the lines up to there. */
    protected int end;

    protected int lines;

    /** What is wrong with the record that follows, if that is known already. */
    protected @Nullable String fault;

    /** In this format, a record is a line. {@code isAll} says whether the file ends here. */
    protected void cut(char[] text, int length, boolean isAll) {
        int count = 0;
        for (int i = 0; i < length; i++) {
            if (text[i] <= '\r' && endsLine(text, i, length)) {
                count++;
                end = i + 1;
            }
        }
        lines = count;
        if (end == 0 && length > Limits.LINE_LENGTH) {
            fault = "it is longer than the limit of " + Limits.LINE_LENGTH + " characters";
        }
    }

    /** A carriage return ends a line only once it is known that no line feed follows. */
    protected static boolean endsLine(char[] text, int at, int length) {
        return text[at] == '\n' || (text[at] == '\r' && at + 1 < length && text[at + 1] != '\n');
    }

    /** Cuts anew. */
    public final void cutAnew(char[] text, int length, boolean isAll) {
        end = 0;
        lines = 0;
        fault = null;
        cut(text, length, isAll);
    }
}
