package dev.perceptron.internal.read;

import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.TextTable;
import dev.perceptron.internal.features.Vocabulary;
import dev.perceptron.internal.parallel.Workers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One parser's table of the distinct strings in a column, with a cache of their file-wide codes. The parser gives each
 * string a local index without locking, and merging translates the indices. A string that was seen before causes no
 * allocation.
 */
public final class LocalTexts {
    /**
     * A parser discards its tables between chunks if they hold more strings than this. It is enough for the words of a
     * language, unless the heap is small.
     */
    public static final long MAX_CACHED = Math.min(1 << 17, Runtime.getRuntime().maxMemory() / 4096 / Workers.cores());

    public final TextTable table = new TextTable();
    private Categories.@Nullable Written[] values = {};

    /** By local index: the word's vocabulary code plus 2, or 0 if not cached. Valid only for {@link #generation}. */
    private int[] terms = {};

    private int generation;

    /** Counts one occurrence of the string with a local index in {@code categories}, and returns its entry there. */
    public Categories.Written countIn(Categories categories, int index, long line) {
        if (index >= values.length) {
            values = Arrays.copyOf(values, 2 * table.size());
        }
        Categories.Written value = values[index];
        if (value == null) {
            value = categories.find(table.get(index), line);
            values[index] = value;
        }
        value.count++;
        return value;
    }

    /** Counts one occurrence of the word with a local index in {@code vocabulary}, and returns its code or -1. */
    public int countIn(Vocabulary vocabulary, int index) {
        if (generation != vocabulary.generation()) {
            generation = vocabulary.generation();
            Arrays.fill(terms, 0);
        }
        if (index >= terms.length) {
            terms = Arrays.copyOf(terms, 2 * table.size());
        }
        if (terms[index] == 0) {
            terms[index] = vocabulary.addWord(table, index) + 2;
        }
        return vocabulary.count(terms[index] - 2);
    }
}
