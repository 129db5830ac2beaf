package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The one dictionary of labels and text values. Each has a code, however it is spelled. */
public final class Categories implements Serializable {
    private static final long serialVersionUID = 1;
    public static final int UNSEEN = -1;

    /** One way of writing a value. */
    public static final class Written implements Serializable {
        private static final long serialVersionUID = 1;
        public final String text;
        public final int code;

        /** Where it first stands. */
        public final long line;

        public long count;

        private Written(String text, int code, long line) {
            this.text = text;
            this.code = code;
            this.line = line;
        }
    }

    private final Columns.Spelling spelling;
    private final boolean isClosed;

    /** Whether the values come from a file, where {@code 1,5} is a number. */
    private final boolean areCells;

    private final Map<String, Integer> codes = new HashMap<>();
    private final Map<String, Written> written = new LinkedHashMap<>();

    /** For each value of its low bits, the latest whole number, and its spelling. They are made on first use. */
    private int[] recent = {};

    private Written[] recentWritten = {};

    private Categories(Columns.Spelling spelling, boolean isClosed, boolean areCells) {
        this.spelling = spelling;
        this.isClosed = isClosed;
        this.areCells = areCells;
    }

    /** Learns the values of a file's column. */
    public Categories(Columns.Spelling spelling) {
        this(spelling, false, true);
    }

    /** Knows these values, by their places, and no others. It never changes, so threads may share it. */
    public Categories(List<String> values, Columns.Spelling spelling) {
        this(spelling, true, true);
        for (int code = 0; code < values.size(); code++) {
            codes.putIfAbsent(key(values.get(code)), code);
            written.putIfAbsent(values.get(code), new Written(values.get(code), code, 0));
        }
    }

    /** Learns the labels that a program gives. */
    public static Categories ofLabels() {
        return new Categories(Columns.Spelling.TIDIED, false, false);
    }

    /** Counts a value, and returns its code. */
    public int count(String text) {
        Written value = find(text, 0);
        value.count++;
        return value.code;
    }

    /** Does the same for a label, and refuses more classes than the limit. */
    public int label(String text) {
        int code = count(text);
        Labels.requireRoom(code + 1);
        return code;
    }

    /** Does the same for a label that is a whole number, mostly without spelling it. */
    public int label(int number) {
        if (recent.length == 0) {
            recent = new int[1024];
            recentWritten = new Written[recent.length];
        }
        int at = number & (recent.length - 1);
        if (recentWritten[at] == null || recent[at] != number) {
            recent[at] = number;
            recentWritten[at] = find(Integer.toString(number), 0);
            Labels.requireRoom(recentWritten[at].code + 1);
        }
        recentWritten[at].count++;
        return recentWritten[at].code;
    }

    /** Looks a trimmed cell up, and admits it if it is new and may be. */
    public Written find(String cell, long line) {
        Written known = written.get(cell);
        if (known != null) {
            return known;
        }
        String key = key(cell);
        if (isClosed) {
            return new Written(cell, codes.getOrDefault(key, UNSEEN), line);
        }
        codes.putIfAbsent(key, codes.size());
        Written fresh = new Written(cell, codes.getOrDefault(key, UNSEEN), line);
        written.put(cell, fresh);
        return fresh;
    }

    /** Returns the code of a trimmed cell, or {@link #UNSEEN}, and admits nothing. */
    public int codeOf(String cell) {
        Written known = written.get(cell);
        return known != null ? known.code : codes.getOrDefault(key(cell), UNSEEN);
    }

    public int size() {
        return codes.size();
    }

    /** Returns the spellings that occur, in the order of their first lines. */
    public List<Written> spellings() {
        return List.copyOf(written.values());
    }

    /** Returns the values by code, each as the tidied form of its commonest spelling. */
    public List<String> names() {
        return commonest().stream().map(this::name).toList();
    }

    /** Returns the values by code, each exactly as it is most often written. */
    public List<String> commonest() {
        List<Written> best = new ArrayList<>();
        for (Written each : spellings()) {
            if (each.code == best.size()) {
                best.add(each);
            } else if (each.count > best.get(each.code).count) {
                best.set(each.code, each);
            }
        }
        return best.stream().map(each -> each.text).toList();
    }

    /** Returns the spellings of each value that has several. */
    public Collection<List<String>> merged() {
        Map<Integer, List<String>> byCode = new LinkedHashMap<>();
        for (Written each : written.size() > codes.size() ? spellings() : List.<Written>of()) {
            byCode.computeIfAbsent(each.code, code -> new ArrayList<>()).add(each.text);
        }
        byCode.values().removeIf(spellings -> spellings.size() < 2);
        return byCode.values();
    }

    /** Returns a trimmed cell as a class or a text value is shown. */
    private String name(String cell) {
        if (spelling == Columns.Spelling.AS_WRITTEN) {
            return cell;
        }
        boolean hasDecimalComma = areCells && cell.indexOf(',') > 0 && cell.matches("[-+]?\\d+,(\\d\\d?|\\d{4,})");
        return Labels.canonical(hasDecimalComma ? cell.replace(',', '.') : cell);
    }

    /** Returns what is the same for all cells that are taken for one value. */
    private String key(String cell) {
        String name = name(cell);
        int letters = 0;
        for (int i = 0; i < name.length() && letters < 2; i++) {
            letters += Character.isLetter(name.charAt(i)) ? 1 : 0;
        }
        if (spelling == Columns.Spelling.AS_WRITTEN || spelling == Columns.Spelling.TIDIED || letters < 2) {
            return name;
        }
        return Words.folded(name.endsWith(".") ? name.substring(0, name.length() - 1) : name, spelling);
    }
}
