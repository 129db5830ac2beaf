package dev.perceptron.internal.libsvm;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.io.FileFailure;
import dev.perceptron.internal.io.Messages;
import dev.perceptron.internal.io.Reading;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.Iterator;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** Reads lines of {@code label index:value ...}, with indices as written. */
public final class LibsvmReader {
    private final Reader in;
    private final Reading reading;
    private final Row row = new Row();
    private char[] text = new char[1 << 16];
    private long line;
    private boolean afterReturn;
    private int width = 1;
    private long beyondModel;

    public LibsvmReader(Reader in, Reading reading) {
        this.in = in;
        this.reading = reading;
    }

    /** Judges by the first line that is more than a comment or a lone label. */
    public static boolean recognises(String head, @Nullable Columns expected) {
        for (Iterator<String> lines = head.lines().iterator(); lines.hasNext(); ) {
            String line = lines.next();
            int comment = line.indexOf('#');
            StringTokenizer words = new StringTokenizer(comment < 0 ? line : line.substring(0, comment));
            if (!words.hasMoreTokens()) {
                continue;
            }
            String first = words.nextToken();
            boolean isCells = first.contains(";") || first.contains("|") || first.contains(",");
            if (isEntry(first)) {
                return true;
            } else if (words.hasMoreTokens()) {
                return isEntry(words.nextToken())
                        && (!isCells || (words.hasMoreTokens() && isEntry(words.nextToken())));
            } else if (isCells) {
                return false;
            }
        }
        return expected instanceof Columns.Indexed;
    }

    private static boolean isEntry(String word) {
        int colon = word.indexOf(':');
        return colon > 0
                && colon == word.lastIndexOf(':')
                && !word.contains(",")
                && !word.contains(";")
                && (word.startsWith("qid:") || Labels.isNumber(word.substring(0, colon)));
    }

    public Columns read() throws IOException {
        int end = 0;
        for (int count = fill(end); count >= 0; count = fill(end)) {
            int whole = end + count;
            while (whole > end && !isLineEnd(text[whole - 1])) {
                whole--;
            }
            end = keep(whole > end ? parseLines(whole) : 0, end + count);
        }
        text[end] = '\n';
        parseLines(end + 1);
        Columns columns = reading.expected == null ? new Columns.Indexed(width) : reading.expected;
        if (beyondModel > 0) {
            reading.note(Messages.count(beyondModel, "value") + " past the model's last index, " + (columns.width() - 1)
                    + ", weigh nothing");
        }
        reading.finish("LIBSVM, highest index " + (width - 1), columns);
        return columns;
    }

    private int fill(int at) throws IOException {
        try {
            return in.read(text, at, text.length - at);
        } catch (IOException e) {
            throw FileFailure.of(reading.name, "after line " + line + ": ", e);
        }
    }

    /** Moves an unfinished line to the front of the buffer, and returns its length. */
    private int keep(int from, int to) throws BadFileException {
        if (to - from > Limits.LINE_LENGTH) {
            throw reading.bad(
                    "line " + (line + 1) + " is longer than the limit of " + Limits.LINE_LENGTH + " characters");
        }
        if (from > 0) {
            System.arraycopy(text, from, text, 0, to - from);
        }
        if (to - from > text.length / 2) {
            text = Arrays.copyOf(text, Math.min(2 * text.length, Limits.LINE_LENGTH + 2));
        }
        return to - from;
    }

    private static boolean isLineEnd(char c) {
        return c == '\n' || c == '\r';
    }

    private static boolean endsWord(char c) {
        return c <= ' ' || c == '#';
    }

    /** Parses the buffer up to {@code to}, which follows a line's end; so no scan within a line needs another bound. */
    private int parseLines(int to) throws BadFileException {
        for (int i = 0; i < to; i++) {
            if (text[i] != '\n' || !afterReturn) {
                i = parseLine(i);
            }
            afterReturn = text[i] == '\r';
        }
        return to;
    }

    /** Returns where the line ends. */
    private int parseLine(int from) throws BadFileException {
        line++;
        row.startSparse(0);
        row.label = Row.NO_LABEL;
        int i = nextWord(from);
        if (!endsWord(text[i])) {
            i = nextWord(parseWord(i, true));
            while (!endsWord(text[i])) {
                i = nextWord(parsePlainEntry(i));
            }
            finishRow();
        }
        while (!isLineEnd(text[i])) {
            i++;
        }
        return i;
    }

    private int nextWord(int from) {
        int i = from;
        while (text[i] <= ' ' && !isLineEnd(text[i])) {
            i++;
        }
        return i;
    }

    /** The usual word, digits and a colon and a number, read in one pass; returns its end. */
    private int parsePlainEntry(int from) throws BadFileException {
        char[] text = this.text;
        int i = from;
        int index = 0;
        for (char c = text[i]; Numbers.isDigit(c); c = text[++i]) {
            index = 10 * index + c - '0';
        }
        if (text[i] != ':' || i == from || i - from > 8 || index >= Limits.SPARSE_COLUMNS) {
            return parseWord(from, false);
        }
        int start = ++i;
        while (!endsWord(text[i])) {
            i++;
        }
        float value = Numbers.parse(text, start, i);
        if (!Float.isFinite(value)) {
            return parseWord(from, false);
        }
        add(index, value);
        return i;
    }

    private int parseWord(int from, boolean first) throws BadFileException {
        int colon = -1;
        int i = from;
        for (; !endsWord(text[i]); i++) {
            colon = text[i] == ':' ? i : colon;
        }
        if (colon >= 0) {
            parseEntry(from, colon, i);
        } else if (first) {
            parseLabel(word(from, i));
        } else {
            throw bad(Messages.quote(word(from, i)) + " is not index:value");
        }
        return i;
    }

    private void parseLabel(String label) throws BadFileException {
        if (label.contains(",")) {
            throw bad(Messages.quote(label) + " is several labels, and a row has one class");
        }
        if (reading.hints.wantsLabels() && !Cells.isGap(label)) {
            row.label = reading.label(label);
        }
    }

    private void parseEntry(int from, int colon, int to) throws BadFileException {
        int index = Numbers.whole(text, from, colon, 9);
        if (index < 0 || index >= Limits.SPARSE_COLUMNS) {
            if (word(from, colon).equals("qid")) {
                return;
            }
            throw bad("the index " + Messages.quote(word(from, colon)) + " is not a whole number under the limit of "
                    + Limits.SPARSE_COLUMNS);
        }
        float value = Numbers.parse(text, colon + 1, to);
        if (!Float.isFinite(value)) {
            throw bad("index " + index + ": " + Messages.quote(word(colon + 1, to))
                    + Numbers.complaint(word(colon + 1, to), value));
        }
        add(index, value);
    }

    private void add(int index, float value) {
        width = Math.max(width, index + 1);
        row.add(index, value);
    }

    private void finishRow() throws BadFileException {
        int repeated = row.tidy();
        if (repeated >= 0) {
            throw bad("index " + repeated + " occurs twice");
        }
        if (reading.expected != null) {
            int entries = row.size();
            row.cut(reading.expected.width());
            beyondModel += entries - row.size();
        }
        reading.tick();
        reading.emit(row);
    }

    private String word(int from, int to) {
        return new String(text, from, to - from);
    }

    private BadFileException bad(String cause) {
        return reading.bad("line " + line + ": " + cause);
    }
}
