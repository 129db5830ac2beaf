package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The values of a text column, or the labels of a file. Each has a code, however it is spelled. */
public final class Categories {
    public static final int UNSEEN = -1;

    /** One way of writing a value. */
    public static final class Written {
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

    public final Columns.Spelling spelling;
    private final boolean isClosed;
    private final Map<String, Integer> codes = new HashMap<>();
    private final Map<String, Written> written = new LinkedHashMap<>();

    /** Learns its values. */
    public Categories(Columns.Spelling spelling) {
        this.spelling = spelling;
        isClosed = false;
    }

    /** Knows a column's values and no others. It never changes, so threads may share it. */
    public Categories(Columns.Column column) {
        spelling = column.spelling();
        isClosed = true;
        for (int code = 0; code < column.values().size(); code++) {
            codes.putIfAbsent(key(column.values().get(code), spelling), code);
            written.put(column.values().get(code), new Written(column.values().get(code), code, 0));
        }
    }

    /** Looks a trimmed cell up, and admits it if it is new and may be. */
    public Written find(String cell, long line) {
        Written known = written.get(cell);
        if (known != null) {
            return known;
        }
        String key = key(cell, spelling);
        if (isClosed) {
            return new Written(cell, codes.getOrDefault(key, UNSEEN), line);
        }
        codes.putIfAbsent(key, codes.size());
        Written fresh = new Written(cell, codes.getOrDefault(key, UNSEEN), line);
        written.put(cell, fresh);
        return fresh;
    }

    public int size() {
        return codes.size();
    }

    /** Returns the spellings that occur, in the order of their first lines. */
    public List<Written> spellings() {
        List<Written> found = new ArrayList<>(written.values());
        found.removeIf(each -> each.count == 0);
        return found;
    }

    /** Returns the values by code, each as the tidied form of its commonest spelling. */
    public List<String> names() {
        return commonest().stream().map(text -> name(text, spelling)).toList();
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
    public static String name(String cell, Columns.Spelling spelling) {
        if (spelling == Columns.Spelling.AS_WRITTEN) {
            return cell;
        }
        boolean hasDecimalComma = cell.indexOf(',') > 0 && cell.matches("[-+]?\\d+,(\\d\\d?|\\d{4,})");
        return Labels.canonical(hasDecimalComma ? cell.replace(',', '.') : cell);
    }

    /** Returns what is the same for all cells that are taken for one value. */
    public static String key(String cell, Columns.Spelling spelling) {
        String name = name(cell, spelling);
        int letters = 0;
        for (int i = 0; i < name.length() && letters < 2; i++) {
            letters += Character.isLetter(name.charAt(i)) ? 1 : 0;
        }
        if (spelling != Columns.Spelling.ANY_CASE || letters < 2) {
            return name;
        }
        return Words.folded(name.endsWith(".") ? name.substring(0, name.length() - 1) : name);
    }
}
