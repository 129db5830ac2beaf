package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The terms of a column of free text, each with a code: its words, and its pairs of neighbouring words. */
public final class Vocabulary {
    /** So many terms are counted, to choose the commonest from. Later ones are unknown. */
    private static final int COUNTED = 4 * Limits.TERMS;

    private static final int CODE_BITS = Integer.numberOfTrailingZeros(COUNTED);

    private final Map<String, Integer> words = new HashMap<>();

    /** By code: a word, or null for a pair. */
    private final List<@Nullable String> spelled = new ArrayList<>();

    /** By code: a pair's key, which is the code of its first word above that of its second. */
    private long[] pairs = new long[64];

    private int[] counts = new int[64];

    /** A hash table of the pairs. A slot has a pair's key above its code, to cost one cache miss; a free one is 0. */
    private long[] slots = new long[256];

    /** Keeps a file from choosing pairs that all fall into one slot. */
    private final long multiplier = System.nanoTime() * 0x9E3779B97F4A7C15L | 1;

    private boolean isClosed;

    /** Learns its terms. */
    public Vocabulary() {}

    /** Knows these terms, as {@link #commonest} gave them, and no others. It never changes, so threads may share it. */
    public Vocabulary(List<String> terms) {
        for (String term : terms) {
            int space = term.indexOf(' ');
            int expected = spelled.size();
            int code = space < 0
                    ? word(term)
                    : pair(
                            words.getOrDefault(term.substring(0, space), -1),
                            words.getOrDefault(term.substring(space + 1), -1));
            if (code != expected) {
                throw new IllegalArgumentException("the term '" + term + "' repeats, or comes before its words");
            }
        }
        isClosed = true;
    }

    /** Returns the code of a word, or -1. */
    public int word(String word) {
        Integer known = words.get(word);
        if (known != null || isFull()) {
            return known == null ? -1 : known;
        }
        words.put(word, spelled.size());
        return admit(word, 0);
    }

    private int pair(int first, int second) {
        if (first < 0 || second < 0) {
            return -1;
        }
        long key = ((long) first << CODE_BITS) | second;
        int slot = slotOf(key);
        if (slots[slot] != 0 || isFull()) {
            return slots[slot] == 0 ? -1 : (int) slots[slot] & (COUNTED - 1);
        }
        slots[slot] = (key << CODE_BITS) | spelled.size();
        return admit(null, key);
    }

    private int slotOf(long key) {
        long mixed = key * multiplier;
        int slot = (int) (((mixed ^ (mixed >>> 32)) * multiplier) >>> Long.numberOfLeadingZeros(slots.length - 1));
        while (slots[slot] != 0 && slots[slot] >>> CODE_BITS != key) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private boolean isFull() {
        return isClosed || spelled.size() == COUNTED;
    }

    private int admit(@Nullable String word, long key) {
        int code = spelled.size();
        spelled.add(word);
        if (code == pairs.length) {
            pairs = Arrays.copyOf(pairs, 2 * code);
            counts = Arrays.copyOf(counts, 2 * code);
        }
        pairs[code] = key;
        if (2 * code > slots.length) {
            slots = new long[2 * slots.length];
            for (int each = 0; each <= code; each++) {
                if (spelled.get(each) == null) {
                    slots[slotOf(pairs[each])] = (pairs[each] << CODE_BITS) | each;
                }
            }
        }
        return code;
    }

    /** Gives the words of a row of coded cells, from {@code start} on, the codes of {@code codeOf}, and adds their pairs. */
    public void code(float[] cells, int start, IntUnaryOperator codeOf) {
        int previous = -1;
        for (int at = start + 1; at <= start + (int) cells[start]; at += 2) {
            int word = codeOf.applyAsInt((int) cells[at]);
            cells[at] = counted(word);
            cells[at + 1] = counted(pair(previous, word));
            previous = word;
        }
    }

    private int counted(int code) {
        if (!isClosed && code >= 0 && counts[code] < Integer.MAX_VALUE) {
            counts[code]++;
        }
        return code;
    }

    /** Returns the number of terms. */
    public int size() {
        return spelled.size();
    }

    /** Returns the terms to keep, in the order that they came, and writes each code's place among them, or -1. */
    public List<String> commonest(int[] places) {
        int[] sorted = Arrays.copyOf(counts, size());
        int least = 0;
        int ties = size();
        if (size() > Limits.TERMS) {
            Arrays.sort(sorted);
            least = sorted[size() - Limits.TERMS];
            ties = 0;
            while (ties < Limits.TERMS && sorted[size() - Limits.TERMS + ties] == least) {
                ties++;
            }
        }
        List<String> terms = new ArrayList<>();
        for (int code = 0; code < size(); code++) {
            boolean isKept = counts[code] > least || (counts[code] == least && ties-- > 0);
            places[code] = isKept ? terms.size() : -1;
            if (isKept) {
                String word = spelled.get(code);
                terms.add(
                        word != null
                                ? word
                                : spelled.get((int) (pairs[code] >>> CODE_BITS)) + " "
                                        + spelled.get((int) pairs[code] & (COUNTED - 1)));
            }
        }
        return terms;
    }
}
