package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The terms of a column of free text, each with a code: its words, and its pairs of neighbouring words.
 *
 * <p>While it learns, it counts a bounded number of terms. When that is reached, the rarer half are evicted, and a new <em>generation</em> reuses their
 * codes. A code that was given in an earlier generation holds only if its term is at least that old.
 */
public final class Vocabulary {
    private static final int COUNTED = 4 * Limits.TERMS;
    /** Counts stop here. */
    private static final int COMMON = 1 << 16;

    private static final int CODE_BITS = Integer.numberOfTrailingZeros(COUNTED);

    /** Keeps a file from choosing pairs that all fall into one slot. */
    private final long multiplier = System.nanoTime() * 0x9E3779B97F4A7C15L | 1;

    private TextTable words = new TextTable();
    private int[] wordCodes = new int[64];

    /** By code: a pair's key, which is the code of its first word above that of its second; or the complement of a word's number in {@link #words}. */
    private long[] keys = new long[64];

    private int[] counts = new int[64];
    private int[] generations = new int[64];

    /** The codes of the terms in the order that they came, and then the free ones that were in use. */
    private int[] order = new int[64];

    /** A hash table of the pairs. A slot has a pair's key above its code, to cost one cache miss; a free one is 0. */
    private long[] slots = new long[256];

    private int size;
    private int generation;

    /** Learns its terms. */
    public Vocabulary() {}

    /** Knows these terms, as {@link #commonest} gave them, by their places. Threads may share it, to find terms. */
    Vocabulary(List<String> terms) {
        for (String term : terms) {
            char[] text = term.toCharArray();
            int space = term.indexOf(' ');
            int expected = size;
            if (expected
                    != (space < 0
                            ? codeOfWord(words.add(term))
                            : addPair(findWord(text, 0, space), findWord(text, space + 1, text.length)))) {
                throw new IllegalArgumentException("the term '" + term + "' repeats, or comes before its words");
            }
        }
    }

    public int size() {
        return size;
    }

    public int generation() {
        return generation;
    }

    /** Returns the code of a word, or -1. */
    int findWord(char[] text, int from, int to) {
        int number = words.find(text, from, to);
        return number < 0 ? -1 : wordCodes[number] - 1;
    }

    /** Returns the code of a pair of words' codes, or -1. */
    int findPair(int first, int second) {
        long slot = first < 0 || second < 0 ? 0 : slots[slotOf(((long) first << CODE_BITS) | second)];
        return slot == 0 ? -1 : (int) slot & (COUNTED - 1);
    }

    /** Returns the code of a text of a table as a word, and admits it if it is new. The code is -1 if there is no room. */
    public int addWord(TextTable table, int number) {
        return codeOfWord(words.add(table, number));
    }

    private int codeOfWord(int number) {
        wordCodes = number < wordCodes.length ? wordCodes : Arrays.copyOf(wordCodes, 2 * number);
        wordCodes[number] = wordCodes[number] != 0 ? wordCodes[number] : admit(~number) + 1;
        return wordCodes[number] - 1;
    }

    /** Does the same for a pair of words' codes. */
    public int addPair(int first, int second) {
        int code = findPair(first, second);
        return code >= 0 || first < 0 || second < 0 ? code : admit(((long) first << CODE_BITS) | second);
    }

    /** Counts a use of a code, which may be -1, and returns it. */
    public int count(int code) {
        if (code >= 0 && counts[code] < COMMON) {
            counts[code]++;
        }
        return code;
    }

    private int slotOf(long key) {
        long mixed = key * multiplier;
        int slot = (int) (((mixed ^ (mixed >>> 32)) * multiplier) >>> Long.numberOfLeadingZeros(slots.length - 1));
        while (slots[slot] != 0 && slots[slot] >>> CODE_BITS != key) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private int admit(long key) {
        if (size == COUNTED) {
            return -1;
        } else if (size == keys.length) {
            keys = Arrays.copyOf(keys, 4 * size);
            counts = Arrays.copyOf(counts, 4 * size);
            generations = Arrays.copyOf(generations, 4 * size);
            order = Arrays.copyOf(order, 4 * size);
            slots = new long[8 * size];
            IntStream.range(0, size).forEach(this::index);
        }
        int code = generation == 0 ? size : order[size];
        order[size++] = code;
        keys[code] = key;
        counts[code] = 0;
        generations[code] = generation;
        index(code);
        return code;
    }

    private void index(int code) {
        if (keys[code] >= 0) {
            slots[slotOf(keys[code])] = (keys[code] << CODE_BITS) | code;
        }
    }

    /** Evicts the rarer half of the terms if there is no room left. It is called between texts. */
    public void makeRoom() {
        if (size < COUNTED) {
            return;
        }
        size = keepCommonest(COUNTED / 2);
        generation++;
        TextTable old = words;
        words = new TextTable();
        Arrays.fill(wordCodes, 0);
        Arrays.fill(slots, 0);
        for (int i = 0; i < size; i++) {
            int code = order[i];
            if (keys[code] < 0) {
                keys[code] = ~words.add(old, (int) ~keys[code]);
                wordCodes[(int) ~keys[code]] = code + 1;
            }
            index(code);
        }
    }

    /** Moves the commonest terms to the front of the order, and returns how many they are. A tie goes to the earlier term, so a pair never outlasts its words. */
    private int keepCommonest(int most) {
        if (size <= most) {
            return size;
        }
        int[] having = new int[COMMON + 1];
        for (int i = 0; i < size; i++) {
            having[counts[order[i]]]++;
        }
        int least = COMMON, ties = most;
        for (; having[least] < ties; least--) {
            ties -= having[least];
        }
        for (int i = 0, kept = 0; i < size; i++) {
            int code = order[i];
            if (counts[code] > least || (counts[code] == least && ties-- > 0)) {
                order[i] = order[kept];
                order[kept++] = code;
            }
        }
        return most;
    }

    /** Ends the learning, and returns the terms to keep, in the order that they came. From then on a count is the term's place among them, or -1. */
    public List<String> commonest() {
        String[] terms = new String[keepCommonest(Limits.TERMS)];
        Arrays.fill(counts, -1);
        for (int place = 0; place < terms.length; place++) {
            long key = keys[order[place]];
            counts[order[place]] = place;
            terms[place] = key < 0
                    ? words.get((int) ~key)
                    : terms[counts[(int) (key >>> CODE_BITS)]] + " " + terms[counts[(int) key & (COUNTED - 1)]];
        }
        return List.of(terms);
    }

    /** Returns the place among the {@link #commonest} of a code that was given in some generation, or -1. */
    public int placeOf(int code, int given) {
        return code < 0 || (given < generation && generations[code] > given) ? -1 : counts[code];
    }
}
