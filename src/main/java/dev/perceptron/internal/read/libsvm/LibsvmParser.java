package dev.perceptron.internal.read.libsvm;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.read.ChunkParser;
import dev.perceptron.internal.read.LineFault;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.ReadContext;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/**
 * A parser for chunks of LIBSVM lines, which works directly on the bytes. A chunk always ends with a line break, so
 * loops within a line need not test for the end of the chunk.
 */
final class LibsvmParser extends ChunkParser {
    /** Whether a first word with a colon is {@code label:weight}, rather than an entry of an unlabelled row. */
    private final boolean startsWithWeights;

    /** The model's number of features, or the largest supported number if there is no model. */
    private final int modelWidth;

    /** Whether entries at or past {@link #modelWidth} are kept, so that the model can go on to train on them. */
    final boolean keepsAll;

    private final Row scratch = new Row();
    private char[] labelChars = new char[16];
    private int label;
    private float weight;
    private int previousIndex;

    /**
     * Whether the row's indices so far are strictly increasing and its values non-zero, so that it needs no clean-up.
     */
    private boolean isCanonical;

    /** The highest index in this chunk, plus one. */
    int width;

    /** The number of entries in this chunk past the model's last index. */
    int beyondModel;

    LibsvmParser(ReadContext context, boolean startsWithWeights) {
        super(context, true);
        this.startsWithWeights = startsWithWeights;
        modelWidth = context.expected == null ? Limits.SPARSE_COLUMNS : context.expected.width();
        keepsAll = context.expected instanceof Columns.Indexed && context.options.wantsLabels();
    }

    @Override
    protected void parse(boolean endsFile) throws LineFault {
        width = 1;
        beyondModel = 0;
        lines = 0;
        rows.reserve(0, length / 4 + 1, 1.1); // an entry takes at least four bytes
        for (int i = 0; i < length; i++, lines++) {
            i = parseLine(i);
            i += bytes[i] == '\r' && i + 1 < length && bytes[i + 1] == '\n' ? 1 : 0;
        }
    }

    private static boolean isLineEnd(byte b) {
        return b == '\n' || b == '\r';
    }

    private static boolean endsWord(byte b) {
        return (b & 0xFF) <= ' ' || b == '#';
    }

    /** Parses one line, and returns the index of its line break. */
    private int parseLine(int from) throws LineFault {
        int i = nextWord(from);
        if (!endsWord(bytes[i])) {
            label = Row.NO_LABEL;
            weight = 1;
            isCanonical = true;
            previousIndex = -1;
            i = nextWord(parseWord(i, true));
            while (!endsWord(bytes[i])) {
                i = nextWord(parseEntry(i));
            }
            if (i - from > Limits.LINE_LENGTH) {
                throw error("it is longer than the limit of " + Limits.LINE_LENGTH + " characters");
            }
            endRow();
        }
        while (!isLineEnd(bytes[i])) {
            i++;
        }
        return i;
    }

    private void endRow() throws LineFault {
        int start = rows.start(rows.count());
        if (!isCanonical) {
            scratch.startSparse(0);
            for (int i = start; i < rows.end; i++) {
                width = Math.max(width, rows.columns[i] + 1);
                scratch.add(rows.columns[i], rows.values[i]);
            }
            int repeated = scratch.tidy();
            if (repeated >= 0) {
                throw error("index " + repeated + " occurs twice");
            }
            System.arraycopy(scratch.columns(), 0, rows.columns, start, scratch.size());
            System.arraycopy(scratch.values(), 0, rows.values, start, scratch.size());
            rows.end = start + scratch.size();
        }
        width = rows.end == start ? width : Math.max(width, rows.columns[rows.end - 1] + 1);
        int modelEnd = rows.end;
        while (modelEnd > start && rows.columns[modelEnd - 1] >= modelWidth) {
            modelEnd--;
        }
        beyondModel += rows.end - modelEnd;
        rows.end = keepsAll ? rows.end : modelEnd;
        if (acceptLabel(label)) {
            rows.endRow(label, weight);
        } else {
            rows.end = start;
        }
    }

    private int nextWord(int from) {
        int i = from;
        while ((bytes[i] & 0xFF) <= ' ' && !isLineEnd(bytes[i])) {
            i++;
        }
        return i;
    }

    /**
     * Parses an {@code index:value} entry, and returns its end. This is the fast path: it accumulates the digits while
     * it scans, so a short decimal needs no second pass. Other numbers go to {@link Numbers#parse}, and anything else
     * to {@link #parseWord}.
     */
    private int parseEntry(int from) throws LineFault {
        byte[] text = bytes;
        int i = from, index = 0;
        for (byte b = text[i]; Numbers.isDigit(b); b = text[++i]) {
            index = 10 * index + b - '0';
        }
        // An index of more than eight digits takes the slow path, which checks it against the limit.
        if (text[i] != ':' || i == from || i - from > 8) {
            return parseWord(from, false);
        }
        int start = ++i;
        i += text[i] == '-' ? 1 : 0;
        // The scale is 0 until the point, and then 10 to the power of the number of decimal places.
        long digits = 0, scale = 0;
        for (byte b = text[i]; Numbers.isDigit(b) || (b == '.' && scale == 0); b = text[++i]) {
            digits = b == '.' ? digits : 10 * digits + b - '0';
            scale = b == '.' ? 1 : 10 * scale;
        }
        float value = (float) Numbers.shortDecimal(text[start] == '-', digits, scale);
        if (digits == 0 || i - start > Numbers.SHORT || !endsWord(text[i])) {
            while (!endsWord(text[i])) {
                i++;
            }
            value = (float) Numbers.parse(text, start, i);
            if (!Float.isFinite(value)) {
                return parseWord(from, false);
            }
        }
        add(index, value);
        return i;
    }

    private void add(int index, float value) {
        isCanonical &= value != 0 && previousIndex < index;
        previousIndex = index;
        rows.values[rows.end] = value;
        rows.columns[rows.end++] = index;
    }

    /** The slow path: parses a label, {@code label:weight} or an unusual pair, and returns the end of the word. */
    private int parseWord(int from, boolean first) throws LineFault {
        int colon = -1, i = from;
        for (; !endsWord(bytes[i]); i++) {
            colon = bytes[i] == ':' ? i : colon;
        }
        if (bytes[from] == '|') {
            throw error("a bar marks Vowpal Wabbit's format; for LIBSVM, remove the bars and number the features");
        } else if (first && (colon < 0 || startsWithWeights)) {
            parseLabel(from, colon < 0 ? i : colon);
            weight = colon < 0 ? 1 : weight(text(colon + 1, i));
        } else if (colon >= 0) {
            parsePair(text(from, colon), text(colon + 1, i));
        } else {
            throw error(Messages.quote(text(from, i)) + " is not index:value");
        }
        return i;
    }

    private void parseLabel(int from, int to) throws LineFault {
        int size = to - from, allBits = 0;
        labelChars = size <= labelChars.length ? labelChars : new char[size];
        for (int i = 0; i < size; i++) {
            allBits |= bytes[from + i];
            labelChars[i] = (char) bytes[from + i];
            if (labelChars[i] == ',') {
                throw error(Messages.quote(text(from, to)) + " is several labels, and a row has one class");
            }
        }
        if (allBits < 0) { // not ASCII
            labelChars = text(from, to).toCharArray();
            size = labelChars.length;
        }
        if (context.options.wantsLabels() && !Cells.isGap(labelChars, 0, size, Columns.Spelling.TIDIED)) {
            label = labels.table.add(labelChars, 0, size);
        }
    }

    private float weight(String text) throws LineFault {
        float number = (float) Numbers.parse(text);
        if (!(number >= 0 && Float.isFinite(number))) {
            throw error("the weight " + Messages.quote(text) + " is not a number from 0");
        }
        return number;
    }

    /** Parses {@code index:value}. Also accepts {@code cost:weight}, and ignores {@code qid:}. */
    private void parsePair(String name, String text) throws LineFault {
        int index = Numbers.whole(name, 9);
        float value = (float) Numbers.parse(text);
        if (name.equals("cost")) {
            weight *= weight(text);
        } else if (index < 0 && !name.equals("qid") && Cells.isWord(name)) {
            throw error("the index " + Messages.quote(name)
                    + " is a name; LIBSVM has no named indices, so number them, or save a table as CSV");
        } else if ((index < 0 || index >= Limits.SPARSE_COLUMNS) && !name.equals("qid")) {
            throw error("the index " + Messages.quote(name) + " is not a whole number under the limit of "
                    + Limits.SPARSE_COLUMNS);
        } else if (index >= 0 && !Float.isFinite(value)) {
            throw error("index " + index + ": " + Messages.quote(text) + Numbers.errorSuffix(text, value));
        } else if (index >= 0) {
            add(index, value);
        }
    }

    private String text(int from, int to) throws LineFault {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes, from, to - from))
                    .toString();
        } catch (CharacterCodingException e) {
            throw encodingFault(lines);
        }
    }

    private LineFault error(String cause) {
        return new LineFault(lines, ": " + cause);
    }
}
