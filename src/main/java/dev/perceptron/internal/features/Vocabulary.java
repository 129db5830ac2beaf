package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The dictionary of a free-text column. It gives a code to each <em>term</em>: a word, or a pair of adjacent words.
 *
 * <p>At most {@link #CAPACITY} terms are counted at once. When the dictionary is full, the rarer half is evicted and a
 * new <em>generation</em> starts, which reuses the freed codes. A code that was handed out in generation g is therefore
 * still valid only if the term that now has it was added in generation g or earlier.
 */
public final class Vocabulary {
    private static final int CAPACITY = 4 * Limits.TERMS;
    /** Counts saturate at this value. */
    private static final int MAX_COUNT = 1 << 16;

    private static final int CODE_BITS = Integer.numberOfTrailingZeros(CAPACITY);

    /** The hash multiplier. It is random, so that a crafted file cannot make all its pairs collide. */
    private final long multiplier = System.nanoTime() * 0x9E3779B97F4A7C15L | 1;

    private TextTable words = new TextTable();
    /** For each word in {@link #words}, its code plus 1; 0 if it has no code. */
    private int[] wordCodes = new int[64];

    /**
     * Each code's key. For a pair it is {@code first << CODE_BITS | second}, from the codes of the two words. For a
     * word it is {@code ~n}, which is negative, where n is the word's number in {@link #words}.
     */
    private long[] keys = new long[64];

    private int[] counts = new int[64];
    private int[] generations = new int[64];

    /** The {@link #size} codes in use, in order of insertion, followed by the codes that eviction has freed. */
    private int[] order = new int[64];

    /**
     * A hash table of the pairs. A slot holds {@code key << CODE_BITS | code}, so that a lookup costs one cache miss.
     * An empty slot is 0.
     */
    private long[] slots = new long[256];

    private int size;
    private int generation;

    /** Creates an empty vocabulary. */
    public Vocabulary() {}

    /**
     * Creates a vocabulary from the result of {@link #commonest}; a term's code is its index in the list. Threads may
     * share it for lookups.
     */
    Vocabulary(List<String> terms) {
        for (String term : terms) {
            char[] text = term.toCharArray();
            int space = term.indexOf(' ');
            int expected = size;
            int code = space < 0
                    ? codeOfWord(words.add(term))
                    : addPair(findWord(text, 0, space), findWord(text, space + 1, text.length));
            if (code != expected) {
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

    /** Returns the code of the pair of two words, given their codes, or -1. */
    int findPair(int first, int second) {
        long slot = first < 0 || second < 0 ? 0 : slots[slotOf(((long) first << CODE_BITS) | second)];
        return slot == 0 ? -1 : (int) slot & (CAPACITY - 1);
    }

    /**
     * Returns the code of the word with this number in {@code table}, and adds the word if it is new. Returns -1 if it
     * is new and the vocabulary is full.
     */
    public int addWord(TextTable table, int number) {
        return codeOfWord(words.add(table, number));
    }

    private int codeOfWord(int number) {
        if (number >= wordCodes.length) {
            wordCodes = Arrays.copyOf(wordCodes, 2 * number);
        }
        if (wordCodes[number] == 0) {
            wordCodes[number] = insert(~number) + 1;
        }
        return wordCodes[number] - 1;
    }

    /** Like {@link #addWord}, for the pair of two words, given their codes. */
    public int addPair(int first, int second) {
        int code = findPair(first, second);
        return code >= 0 || first < 0 || second < 0 ? code : insert(((long) first << CODE_BITS) | second);
    }

    /** Counts one occurrence of a code, unless it is -1, and returns the code. */
    public int count(int code) {
        if (code >= 0 && counts[code] < MAX_COUNT) {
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

    private int insert(long key) {
        if (size == CAPACITY) {
            return -1;
        } else if (size == keys.length) {
            keys = Arrays.copyOf(keys, 4 * size);
            counts = Arrays.copyOf(counts, 4 * size);
            generations = Arrays.copyOf(generations, 4 * size);
            order = Arrays.copyOf(order, 4 * size);
            slots = new long[8 * size];
            IntStream.range(0, size).forEach(this::indexPair);
        }
        int code = generation == 0 ? size : order[size];
        order[size++] = code;
        keys[code] = key;
        counts[code] = 0;
        generations[code] = generation;
        indexPair(code);
        return code;
    }

    private void indexPair(int code) {
        if (keys[code] >= 0) {
            slots[slotOf(keys[code])] = (keys[code] << CODE_BITS) | code;
        }
    }

    /** Evicts the rarer half of the terms if the vocabulary is full. Call it only between texts. */
    public void makeRoom() {
        if (size < CAPACITY) {
            return;
        }
        size = keepCommonest(CAPACITY / 2);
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
            indexPair(code);
        }
    }

    /**
     * Moves the {@code limit} commonest terms to the front of {@link #order}, and returns how many it kept. Ties go to
     * the earlier term, so a pair is never kept without its words.
     */
    private int keepCommonest(int limit) {
        if (size <= limit) {
            return size;
        }
        int[] histogram = new int[MAX_COUNT + 1];
        for (int i = 0; i < size; i++) {
            histogram[counts[order[i]]]++;
        }
        int minCount = MAX_COUNT, ties = limit;
        while (histogram[minCount] < ties) {
            ties -= histogram[minCount--];
        }
        for (int i = 0, kept = 0; i < size; i++) {
            int code = order[i];
            if (counts[code] > minCount || (counts[code] == minCount && ties-- > 0)) {
                order[i] = order[kept];
                order[kept++] = code;
            }
        }
        return limit;
    }

    /**
     * Ends counting, and returns the commonest terms in order of insertion. It overwrites {@link #counts} with each
     * term's index in the result, or -1, for {@link #placeOf}.
     */
    public List<String> commonest() {
        String[] terms = new String[keepCommonest(Limits.TERMS)];
        Arrays.fill(counts, -1);
        for (int place = 0; place < terms.length; place++) {
            long key = keys[order[place]];
            counts[order[place]] = place;
            terms[place] = key < 0
                    ? words.get((int) ~key)
                    : terms[counts[(int) (key >>> CODE_BITS)]] + " " + terms[counts[(int) key & (CAPACITY - 1)]];
        }
        return List.of(terms);
    }

    /**
     * Returns the index in {@link #commonest} of the term that had {@code code} in generation {@code codeGeneration},
     * or -1 if that term was dropped.
     */
    public int placeOf(int code, int codeGeneration) {
        return code < 0 || (codeGeneration < generation && generations[code] > codeGeneration) ? -1 : counts[code];
    }
}
