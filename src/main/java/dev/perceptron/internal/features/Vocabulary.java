package dev.perceptron.internal.features;

import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The values of a text column, each with a code. A spelling that has been seen before costs no allocation. */
public final class Vocabulary {
    public static final int GAP = -1;
    static final int UNSEEN = -2;

    private static final int MOST_UNSEEN_REMEMBERED = 10_000;

    public final List<String> values = new ArrayList<>();

    /** The cells that were not gaps, and those of them that were numbers. */
    public long cells;

    public long numericCells;

    private final boolean isClosed;
    private final Map<CharBuffer, Entry> bySpelling = new HashMap<>();
    private final Map<String, Integer> codes = new HashMap<>();
    private CharBuffer probe = CharBuffer.wrap(new char[0]);

    private record Entry(int code, boolean isNumeric) {}

    /** Learns its values. */
    public Vocabulary() {
        isClosed = false;
    }

    /** Knows these values and no others. */
    public Vocabulary(List<String> known) {
        isClosed = true;
        for (String value : known) {
            codes.put(value, values.size());
            values.add(value);
        }
    }

    /** Returns the code of a cell, {@link #GAP} or {@link #UNSEEN}. */
    @SuppressWarnings({"ByteBufferBackingArray", "ReferenceEquality"})
    public int code(char[] text, int from, int to) {
        if (probe.array() != text) {
            probe = CharBuffer.wrap(text);
        }
        Entry entry = bySpelling.get(probe.limit(to).position(from));
        if (entry == null) {
            String spelling = new String(text, from, to - from);
            entry = admit(spelling);
            if (entry.code() != UNSEEN || bySpelling.size() < values.size() + MOST_UNSEEN_REMEMBERED) {
                bySpelling.put(CharBuffer.wrap(spelling.toCharArray()), entry);
            }
        }
        cells += entry.code() == GAP ? 0 : 1;
        numericCells += entry.isNumeric() ? 1 : 0;
        return entry.code();
    }

    private Entry admit(String spelling) {
        if (Cells.isGap(spelling)) {
            return new Entry(GAP, false);
        }
        boolean isNumeric = Cells.isNumeric(spelling);
        String value = Labels.canonical(
                isNumeric && spelling.matches("[-+]?\\d+,(\\d\\d?|\\d{4,})") ? spelling.replace(',', '.') : spelling);
        Integer code = codes.get(value);
        if (code == null && !isClosed) {
            code = values.size();
            codes.put(value, code);
            values.add(value);
        }
        return new Entry(code == null ? UNSEEN : code, isNumeric);
    }
}
