package dev.perceptron.internal.read;

import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.TextTable;
import dev.perceptron.internal.features.Vocabulary;
import dev.perceptron.internal.parallel.Workers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One parser's numbering of the texts in a column, and what the whole file makes of each. A text that was met before costs no allocation. */
public final class LocalTexts {
    /** So many texts are remembered from chunk to chunk: the words of a language, if the heap can spare the room. */
    public static final long MANY = Math.min(1 << 17, Runtime.getRuntime().maxMemory() / 4096 / Workers.cores());

    public final TextTable table = new TextTable();
    private Categories.@Nullable Written[] values = {};

    /** 2 more than a word's code in a generation of its vocabulary, or 0 until that is known. */
    private int[] terms = {};

    private int generation;

    /** Counts a use of a text as one of some categories. */
    public Categories.Written countIn(Categories categories, int number, long line) {
        values = number < values.length ? values : Arrays.copyOf(values, 2 * table.size());
        Categories.Written value = values[number];
        if (value == null) {
            value = categories.find(table.get(number), line);
            values[number] = value;
        }
        value.count++;
        return value;
    }

    /** Counts a use of a text as a word of a vocabulary, and returns its code. */
    public int countIn(Vocabulary vocabulary, int number) {
        if (generation != vocabulary.generation()) {
            generation = vocabulary.generation();
            Arrays.fill(terms, 0);
        }
        terms = number < terms.length ? terms : Arrays.copyOf(terms, 2 * table.size());
        if (terms[number] == 0) {
            terms[number] = vocabulary.addWord(table, number) + 2;
        }
        return vocabulary.count(terms[number] - 2);
    }
}
