package dev.perceptron.internal.read;

import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Vocabulary;
import dev.perceptron.internal.parallel.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One parser's numbering of the texts that it has met in each column. A text met before costs no allocation. */
public final class Spellings {
    /** So many texts are remembered from chunk to chunk: the words of a language, if the heap can spare the room. */
    private static final long MANY = Math.min(1 << 17, Runtime.getRuntime().maxMemory() / 4096 / Workers.cores());

    /** A text in a column. */
    public static final class Entry {
        public final int id;
        public final String text;
        public final long line;
        private final int column;
        private final char[] characters;
        private final int hash;

        /** What the whole file makes of it; set by the merge. */
        public Categories.@Nullable Written merged;

        private Entry(int id, int column, char[] characters, int hash, long line) {
            this.id = id;
            this.column = column;
            this.characters = characters;
            this.hash = hash;
            this.line = line;
            text = new String(characters);
        }

        /** Counts one more use of the text, as one of some categories. */
        public Categories.Written countIn(Categories categories) {
            if (merged == null) {
                merged = categories.find(text, line);
            }
            merged.count++;
            return merged;
        }
    }

    /** Keeps a file from choosing texts that all fall into one slot. */
    private final int multiplier = (int) System.nanoTime() * 0x9E3779B9 | 1;

    private final List<Entry> entries = new ArrayList<>();
    private @Nullable Entry[] slots = new Entry[64];

    /** By id: 2 more than a word's code in its vocabulary, or 0 until that is known. An array stays in the cache. */
    private int[] terms = {};

    /** Returns the code of a text as a word of a vocabulary. */
    public int codeIn(Vocabulary vocabulary, int id) {
        terms = id < terms.length ? terms : Arrays.copyOf(terms, 2 * entries.size());
        if (terms[id] == 0) {
            terms[id] = vocabulary.word(get(id).text) + 2;
        }
        return terms[id] - 2;
    }

    public Entry find(int column, char[] text, int from, int to, long line) {
        int hash = column;
        for (int i = from; i < to; i++) {
            hash = hash * multiplier + text[i];
        }
        int slot = slotOf(hash);
        for (Entry entry; (entry = slots[slot]) != null; slot = (slot + 1) & (slots.length - 1)) {
            if (entry.hash == hash
                    && entry.column == column
                    && Arrays.equals(entry.characters, 0, entry.characters.length, text, from, to)) {
                return entry;
            }
        }
        Entry fresh = new Entry(entries.size(), column, Arrays.copyOfRange(text, from, to), hash, line);
        slots[slot] = fresh;
        entries.add(fresh);
        if (2 * entries.size() > slots.length) {
            slots = new Entry[4 * slots.length];
            entries.forEach(this::place);
        }
        return fresh;
    }

    private int slotOf(int hash) {
        return (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(slots.length - 1);
    }

    private void place(Entry entry) {
        int slot = slotOf(entry.hash);
        while (slots[slot] != null) {
            slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
    }

    public Entry get(int id) {
        return entries.get(id);
    }

    void forgetIfMany() {
        if (entries.size() > MANY) {
            entries.clear();
            Arrays.fill(slots, null);
            Arrays.fill(terms, 0);
        }
    }
}
