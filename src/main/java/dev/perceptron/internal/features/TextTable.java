package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.Capacity;
import java.util.Arrays;

/**
 * A hash table that numbers distinct strings from 0, in order of insertion, using linear probing. A lookup allocates
 * nothing. Threads may share the table once nothing more is added.
 */
public final class TextTable {
    /** The hash multiplier. It is random, so that a crafted file cannot make all its strings collide. */
    private final int multiplier = ((int) System.nanoTime() * 0x9E3779B9) | 1;

    private char[] characters = new char[16];
    private int[] starts = new int[4];

    /** A slot holds a text's hash in the high 32 bits and its number plus 1 in the low 32 bits. An empty slot is 0. */
    private long[] slots = new long[8];

    private int size;

    public int size() {
        return size;
    }

    /** Returns a text's number, or -1. */
    public int find(char[] text, int from, int to) {
        return (int) slots[slotOf(hash(text, from, to), text, from, to)] - 1;
    }

    /** Adds a text if it is new, and returns its number. */
    public int add(char[] text, int from, int to) {
        int hash = hash(text, from, to);
        int slot = slotOf(hash, text, from, to);
        return slots[slot] != 0 ? (int) slots[slot] - 1 : insert(slot, hash, text, from, to);
    }

    public int add(String text) {
        return add(text.toCharArray(), 0, text.length());
    }

    /** Adds a text of another table. */
    int add(TextTable source, int number) {
        return add(source.characters, source.starts[number], source.starts[number + 1]);
    }

    public String get(int number) {
        return new String(characters, starts[number], starts[number + 1] - starts[number]);
    }

    private int hash(char[] text, int from, int to) {
        int hash = 1;
        for (int i = from; i < to; i++) {
            hash = (hash + text[i]) * multiplier;
        }
        return hash;
    }

    private int firstSlot(int hash) {
        return ((hash ^ (hash >>> 15)) * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(slots.length - 1);
    }

    /** Returns the slot that holds a text, or else the empty slot where it belongs. */
    private int slotOf(int hash, char[] text, int from, int to) {
        int slot = firstSlot(hash);
        for (long entry; (entry = slots[slot]) != 0; slot = (slot + 1) & (slots.length - 1)) {
            if ((int) (entry >>> 32) == hash
                    && Arrays.equals(characters, starts[(int) entry - 1], starts[(int) entry], text, from, to)) {
                break;
            }
        }
        return slot;
    }

    private int insert(int slot, int hash, char[] text, int from, int to) {
        int end = Capacity.of((long) starts[size] + to - from);
        if (end > characters.length) {
            characters = Arrays.copyOf(characters, Capacity.grown(end));
        }
        System.arraycopy(text, from, characters, starts[size], to - from);
        if (size + 1 >= starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
        }
        starts[++size] = end;
        slots[slot] = ((long) hash << 32) | size;
        if (2 * size > slots.length) {
            grow();
        }
        return size - 1;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        for (long entry : old) {
            int slot = firstSlot((int) (entry >>> 32));
            while (entry != 0 && slots[slot] != 0) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] |= entry;
        }
    }
}
