package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Columns.Role;
import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.ColumnEncoder;
import dev.perceptron.internal.features.Vocabulary;
import dev.perceptron.internal.read.LocalTexts;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.RowBlock;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A summary of one column over a whole training file, from which its role is decided. It receives the chunks in order,
 * and replaces their parser-local string indices with file-wide codes.
 */
final class ColumnProfile {
    /**
     * If over 99% of this many text cells are distinct, the column is an identifier and its values are no longer
     * stored.
     */
    private static final int IDENTIFIER_CHECK_CELLS = 10_000;

    final Schema.Field field;
    final @Nullable Vocabulary terms;
    final @Nullable TimeRange times;
    private final CsvHead head;
    private final int column;

    /** The number of cells that were coded as text. */
    private long textCells;

    private @Nullable Categories values;
    private boolean isIdentifier;

    /** The distinct integers seen, sorted. Null once the column cannot be the label. */
    private int @Nullable [] integers;

    private int integerCount;

    ColumnProfile(Schema schema, int column, boolean mayBeLabel) {
        this.column = column;
        head = schema.head();
        field = schema.fields().get(column);
        terms = field.role() == Role.WORDS ? new Vocabulary() : null;
        times = field.role() == Role.TIME ? new TimeRange() : null;
        boolean mayHoldClasses = field.role() == Role.TEXT || (field.role() == Role.NUMBER && field.origin() == 0);
        integers = mayBeLabel && mayHoldClasses ? new int[4] : null;
    }

    Categories values() {
        if (values == null) {
            values = new Categories(field.spelling());
        }
        return values;
    }

    /**
     * Adds this column's cells of a chunk. It is called during the merge, while the chunk is still in the CPU cache.
     */
    void add(TableParser chunk, long firstLine) {
        RowBlock rows = chunk.rows;
        LocalTexts texts = chunk.texts[column];
        for (int row = 0; row < rows.count(); row++) {
            if (texts == null && times == null && integers == null) {
                return; // nothing is left to record, which may become true part of the way through
            }
            int start = rows.start(row);
            float cell = rows.values[start + field.slot()];
            if (Float.isNaN(cell)) {
                int index = ColumnEncoder.codeOf(cell);
                if (index >= 0 && texts != null) {
                    rows.values[start + field.slot()] =
                            ColumnEncoder.cellOf(addText(texts, index, firstLine + chunk.rowLines[row]));
                }
            } else if (terms != null && texts != null) {
                addWords(terms, texts, rows.values, start + (int) cell);
            } else if (times != null) {
                times.add(rows.values, start + (int) cell, firstLine + chunk.rowLines[row]);
            } else if (integers != null) {
                addNumber(integers, cell);
            }
        }
    }

    /**
     * Counts a text cell, and returns its file-wide code. On reaching the limit of distinct values, the column becomes
     * an identifier if over two thirds of its cells are distinct, and is otherwise refused.
     */
    private int addText(LocalTexts texts, int index, long line) {
        textCells++;
        int code = isIdentifier ? Categories.UNSEEN : texts.countIn(values(), index, line).code;
        if (code == Limits.TEXT_VALUES || textCells == IDENTIFIER_CHECK_CELLS) {
            isIdentifier = field.spelling() != Columns.Spelling.AS_WRITTEN
                    && !field.holdsLargeCodes()
                    && values().size() > (code == Limits.TEXT_VALUES ? 2 / 3.0 : 0.99) * (double) textCells;
            if (code == Limits.TEXT_VALUES && !isIdentifier) {
                throw head.context.uncheckedError("line " + line + head.place(column) + "the column has more than "
                        + Limits.TEXT_VALUES + " different values, which is the limit; leave it out with `ignore`");
            }
        }
        return code;
    }

    /** Counts the words and word pairs of one cell, and writes their vocabulary codes in place. */
    private static void addWords(Vocabulary terms, LocalTexts texts, float[] cells, int start) {
        terms.makeRoom();
        cells[start + 1] = (float) terms.generation();
        for (int i = start + ColumnEncoder.TEXT_HEADER, previous = -1; i < start + (int) cells[start]; i += 2) {
            int word = texts.countIn(terms, (int) cells[i]);
            cells[i] = (float) word;
            cells[i + 1] = (float) terms.count(terms.addPair(previous, word));
            previous = word;
        }
    }

    private void addNumber(int[] sorted, float cell) {
        int insertion = -Arrays.binarySearch(sorted, 0, integerCount, (int) cell) - 1;
        if (!isExact(cell) || (insertion >= 0 && integerCount == LabelSearch.MAX_CLASSES)) {
            integers = null;
        } else if (insertion >= 0) {
            int[] longer = integerCount < sorted.length ? sorted : Arrays.copyOf(sorted, 2 * integerCount);
            System.arraycopy(longer, insertion, longer, insertion + 1, integerCount++ - insertion);
            longer[insertion] = (int) cell;
            integers = longer;
        }
    }

    /** Returns whether a cell is certain to be an exact integer: below 2²⁴ in magnitude, with no origin subtracted. */
    boolean isExact(float cell) {
        return Math.abs(cell) < 0x1p24 && cell == (float) (int) cell && field.origin() == 0;
    }

    /** Returns the number of distinct values, or 0 if the column cannot be the label. */
    int classes() {
        return integers == null || isIdentifier ? 0 : integerCount + (values == null ? 0 : values.size());
    }

    /** Returns whether any of the column's {@code filled} (not missing) cells were stored as numbers. */
    boolean hasNumbers(long filled) {
        return filled > textCells;
    }

    /** Classifies the column, given its number of {@code filled} (not missing) cells. */
    ColumnVerdict verdict(long filled) {
        if (field.slot() < 0) {
            return ColumnVerdict.SKIPPED;
        } else if (filled == 0 || (terms != null && terms.size() == 0)) {
            return ColumnVerdict.EMPTY;
        } else if (terms != null || times != null) {
            return terms != null ? ColumnVerdict.WORDS : ColumnVerdict.TIMES;
        } else if (values == null
                || (field.holdsLargeCodes()
                        && values.names().stream().allMatch(name -> Float.isFinite((float) Cells.value(name))))) {
            return ColumnVerdict.NUMBERS;
        } else if (field.spelling() == Columns.Spelling.AS_WRITTEN) {
            return ColumnVerdict.TEXT;
        }
        ColumnVerdict verdict = ColumnVerdict.of(filled - textCells, textCells, values.spellings(), values.size());
        return verdict == ColumnVerdict.TEXT && isIdentifier ? ColumnVerdict.IDENTIFIER : verdict;
    }

    /** Returns an error message that locates the first non-numeric cell of a mostly numeric column. */
    String firstWord() {
        List<Categories.Written> all = values().spellings();
        Categories.Written word = all.stream()
                .filter(value -> Cells.isWord(value.text))
                .findFirst()
                .orElse(all.get(0));
        return "line " + word.line + head.place(column) + Messages.quote(word.text) + " is not a number";
    }
}
