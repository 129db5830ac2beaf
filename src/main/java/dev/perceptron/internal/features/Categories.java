package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A dictionary that gives each label or text value a code, from 0 in order of first appearance. Spellings that
 * {@link Columns.Spelling} treats as equal, such as {@code 1} and {@code 1.0}, share a code.
 */
public final class Categories implements Serializable {
    private static final long serialVersionUID = 1;
    public static final int UNSEEN = -1;

    /** One spelling of a value, with the value's code and the number of times this spelling has occurred. */
    public static final class Written implements Serializable {
        private static final long serialVersionUID = 1;
        public final String text;
        public final int code;

        /** The line of the file on which this spelling first occurs. */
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
    private final boolean isFromFile;

    private final Map<String, Integer> codes = new HashMap<>();
    private final Map<String, Written> written = new LinkedHashMap<>();

    /** A direct-mapped cache for {@link #label(int)}, indexed by the label's low bits. Allocated on first use. */
    private int[] cachedNumbers = {};

    private Written[] cachedSpellings = {};

    private Categories(Columns.Spelling spelling, boolean isClosed, boolean isFromFile) {
        this.spelling = spelling;
        this.isClosed = isClosed;
        this.isFromFile = isFromFile;
    }

    /** Creates an empty dictionary for a file's column. It adds values as they are looked up. */
    public Categories(Columns.Spelling spelling) {
        this(spelling, false, true);
    }

    /**
     * Creates a closed dictionary, in which a value's code is its index in {@code values}. Nothing is ever added, so
     * threads may share it.
     */
    public Categories(List<String> values, Columns.Spelling spelling) {
        this(spelling, true, true);
        for (int code = 0; code < values.size(); code++) {
            codes.putIfAbsent(key(values.get(code)), code);
            written.putIfAbsent(values.get(code), new Written(values.get(code), code, 0));
        }
    }

    /** Creates an empty dictionary for labels that come from a program rather than a file. */
    public static Categories ofLabels() {
        return new Categories(Columns.Spelling.TIDIED, false, false);
    }

    /** Counts a value, and returns its code. */
    public int count(String text) {
        Written value = find(text, 0);
        value.count++;
        return value.code;
    }

    /** Counts a label and returns its code. Throws if there are now more classes than the limit. */
    public int label(String text) {
        int code = count(text);
        Labels.checkClassLimit(code + 1);
        return code;
    }

    /** Like {@link #label(String)} for an integer, which is converted to a string only on a cache miss. */
    public int label(int number) {
        if (cachedNumbers.length == 0) {
            cachedNumbers = new int[1024];
            cachedSpellings = new Written[cachedNumbers.length];
        }
        int slot = number & (cachedNumbers.length - 1);
        if (cachedSpellings[slot] == null || cachedNumbers[slot] != number) {
            cachedNumbers[slot] = number;
            cachedSpellings[slot] = find(Integer.toString(number), 0);
            Labels.checkClassLimit(cachedSpellings[slot].code + 1);
        }
        cachedSpellings[slot].count++;
        return cachedSpellings[slot].code;
    }

    /**
     * Looks up a trimmed cell. A new spelling is added, unless the dictionary is closed; then a new value has the code
     * {@link #UNSEEN}.
     */
    public Written find(String cell, long line) {
        Written existing = written.get(cell);
        if (existing != null) {
            return existing;
        }
        String key = key(cell);
        if (isClosed) {
            return new Written(cell, codes.getOrDefault(key, UNSEEN), line);
        }
        Written added = new Written(cell, codes.computeIfAbsent(key, absent -> codes.size()), line);
        written.put(cell, added);
        return added;
    }

    /** Returns the code of a trimmed cell, or {@link #UNSEEN}, without adding it. */
    public int codeOf(String cell) {
        Written existing = written.get(cell);
        return existing != null ? existing.code : codes.getOrDefault(key(cell), UNSEEN);
    }

    public int size() {
        return codes.size();
    }

    /** Returns all spellings, in order of first appearance. */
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
        if (written.size() <= codes.size()) {
            return List.of();
        }
        Map<Integer, List<String>> indicesOf = new LinkedHashMap<>();
        for (Written each : written.values()) {
            indicesOf.computeIfAbsent(each.code, code -> new ArrayList<>()).add(each.text);
        }
        indicesOf.values().removeIf(spellings -> spellings.size() < 2);
        return indicesOf.values();
    }

    /** Returns the form in which a trimmed cell is shown as a class or a text value. */
    private String name(String cell) {
        if (spelling == Columns.Spelling.AS_WRITTEN) {
            return cell;
        }
        boolean hasDecimalComma = isFromFile && cell.indexOf(',') > 0 && cell.matches("[-+]?\\d+,(\\d\\d?|\\d{4,})");
        return Labels.canonical(hasDecimalComma ? cell.replace(',', '.') : cell);
    }

    /** Returns the lookup key of a cell. Two cells are the same value if their keys are equal. */
    private String key(String cell) {
        String name = name(cell);
        if (spelling == Columns.Spelling.AS_WRITTEN || spelling == Columns.Spelling.TIDIED || !hasTwoLetters(name)) {
            return name;
        }
        return Words.folded(name.endsWith(".") ? name.substring(0, name.length() - 1) : name, spelling);
    }

    private static boolean hasTwoLetters(String text) {
        int letters = 0;
        for (int i = 0; i < text.length(); i++) {
            if (Character.isLetter(text.charAt(i)) && ++letters == 2) {
                return true;
            }
        }
        return false;
    }
}
