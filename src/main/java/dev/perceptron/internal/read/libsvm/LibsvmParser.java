package dev.perceptron.internal.read.libsvm;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.read.ChunkParser;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.Reading;
import dev.perceptron.internal.read.Spellings;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;

/** Parses a chunk of LIBSVM lines. The chunk ends with a line's end, so no scan within a line needs another bound. */
final class LibsvmParser extends ChunkParser {
    private final Reading reading;
    private final boolean startsWithWeights;
    private final Row row = new Row();
    private long line;

    /** The highest index so far, plus one. */
    int width = 1;

    LibsvmParser(Reading reading, boolean startsWithWeights) {
        this.reading = reading;
        this.startsWithWeights = startsWithWeights;
    }

    @Override
    protected void parse() throws BadFileException {
        line = firstLine;
        for (int i = 0; i < length; i++, line++) {
            i = parseLine(i);
            i += text[i] == '\r' && i + 1 < length && text[i + 1] == '\n' ? 1 : 0;
        }
    }

    private static boolean isLineEnd(char c) {
        return c == '\n' || c == '\r';
    }

    private static boolean endsWord(char c) {
        return c <= ' ' || c == '#';
    }

    /** Returns where the line ends. */
    private int parseLine(int from) throws BadFileException {
        row.startSparse(0);
        row.label = Row.NO_LABEL;
        row.weight = 1;
        int i = nextWord(from);
        if (!endsWord(text[i])) {
            i = nextWord(parseWord(i, true));
            while (!endsWord(text[i])) {
                i = nextWord(parsePlainEntry(i));
            }
            int repeated = row.tidy();
            if (repeated >= 0) {
                throw bad("index " + repeated + " occurs twice");
            } else if (i - from > Limits.LINE_LENGTH) {
                throw bad("it is longer than the limit of " + Limits.LINE_LENGTH + " characters");
            }
            rows.add(row);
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
        if (text[from] == '|') {
            throw bad("a bar marks Vowpal Wabbit's format; for LIBSVM, remove the bars and number the features");
        } else if (first && (colon < 0 || startsWithWeights)) {
            parseLabel(from, colon < 0 ? i : colon);
            row.weight = colon < 0 ? 1 : weight(colon + 1, i);
        } else if (colon >= 0) {
            parseEntry(from, colon, i);
        } else {
            throw bad(Messages.quote(word(from, i)) + " is not index:value");
        }
        return i;
    }

    private void parseLabel(int from, int to) throws BadFileException {
        Spellings.Entry label = spellings.find(0, text, from, to, line);
        if (label.text.contains(",")) {
            throw bad(Messages.quote(label.text) + " is several labels, and a row has one class");
        }
        if (reading.hints.wantsLabels() && !Cells.isGap(label.text)) {
            row.label = label.id;
        }
    }

    private float weight(int from, int to) throws BadFileException {
        float weight = Numbers.parse(text, from, to);
        if (!(weight >= 0 && Float.isFinite(weight))) {
            throw bad("the weight " + Messages.quote(word(from, to)) + " is not a number from 0");
        }
        return weight;
    }

    private void parseEntry(int from, int colon, int to) throws BadFileException {
        int index = Numbers.whole(text, from, colon, 9);
        String name = word(from, colon);
        float value = Numbers.parse(text, colon + 1, to);
        if (name.equals("cost")) {
            row.weight *= weight(colon + 1, to);
        } else if (index < 0 && !name.equals("qid") && Cells.isWord(name)) {
            throw bad("the index " + Messages.quote(name)
                    + " is a name; LIBSVM has no named indices, so number them, or save a table as CSV");
        } else if ((index < 0 || index >= Limits.SPARSE_COLUMNS) && !name.equals("qid")) {
            throw bad("the index " + Messages.quote(name) + " is not a whole number under the limit of "
                    + Limits.SPARSE_COLUMNS);
        } else if (index >= 0 && !Float.isFinite(value)) {
            throw bad("index " + index + ": " + Messages.quote(word(colon + 1, to))
                    + Numbers.complaint(word(colon + 1, to), value));
        } else if (index >= 0) {
            add(index, value);
        }
    }

    private void add(int index, float value) {
        width = Math.max(width, index + 1);
        row.add(index, value);
    }

    private String word(int from, int to) {
        return new String(text, from, to - from);
    }

    private BadFileException bad(String cause) {
        return reading.bad("line " + line + ": " + cause);
    }
}
