package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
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

/** What a whole training file shows of one column. It takes the chunks in order, and gives their texts the whole file's codes. */
final class ColumnProfile {
    /** Text that has hardly repeated in this many cells is an identifier, and is no longer remembered. */
    private static final int SURELY_IDENTIFIER = 10_000;

    final Schema.Field field;
    final @Nullable Vocabulary terms;
    final @Nullable TimeRange times;
    private final CsvHead head;
    private final int column;

    /** The cells that were coded as text. */
    private long textCells;

    private @Nullable Categories values;
    private boolean isForgotten;

    /** The distinct numbers, sorted, for as long as the column could be the label; else null. */
    private int @Nullable [] wholes;

    private int wholeCount;

    ColumnProfile(Schema schema, int column, boolean mayBeLabel) {
        this.column = column;
        head = schema.head();
        field = schema.fields().get(column);
        terms = field.kind() == Schema.Kind.WORDS ? new Vocabulary() : null;
        times = field.kind() == Schema.Kind.TIME ? new TimeRange() : null;
        wholes = mayBeLabel
                        && terms == null
                        && times == null
                        && field.slot() >= 0
                        && (field.origin() == 0 || !field.kind().isNumber())
                ? new int[4]
                : null;
    }

    Categories values() {
        values = values == null ? new Categories(field.spelling()) : values;
        return values;
    }

    /** Takes the column's cells of a chunk, while that is still in the cache. */
    void add(TableParser chunk, long firstLine) throws BadFileException {
        RowBlock rows = chunk.rows;
        LocalTexts texts = chunk.texts[column];
        for (int row = 0; row < rows.count() && (texts != null || times != null || wholes != null); row++) {
            int start = rows.start(row);
            float cell = rows.values[start + field.slot()];
            if (Float.isNaN(cell)) {
                int number = ColumnEncoder.codeOf(cell);
                if (number >= 0 && texts != null) {
                    rows.values[start + field.slot()] =
                            ColumnEncoder.cellOf(addText(texts, number, firstLine + chunk.rowLines[row]));
                }
            } else if (terms != null && texts != null) {
                addWords(terms, texts, rows.values, start + (int) cell);
            } else if (times != null) {
                times.add(rows.values, start + (int) cell, firstLine + chunk.rowLines[row]);
            } else if (wholes != null) {
                addNumber(wholes, cell);
            }
        }
    }

    private int addText(LocalTexts texts, int number, long line) throws BadFileException {
        textCells++;
        int code = isForgotten ? Categories.UNSEEN : texts.countIn(values(), number, line).code;
        if (code == Limits.TEXT_VALUES || textCells == SURELY_IDENTIFIER) {
            isForgotten = field.spelling() != Columns.Spelling.AS_WRITTEN
                    && field.kind() != Schema.Kind.CODES
                    && values().size() > (code == Limits.TEXT_VALUES ? 2 / 3.0 : 0.99) * (double) textCells;
            if (code == Limits.TEXT_VALUES && !isForgotten) {
                throw head.bad("line " + line + head.place(column) + "the column has more than " + Limits.TEXT_VALUES
                        + " different values, which is the limit; leave it out with `ignore`");
            }
        }
        return code;
    }

    private static void addWords(Vocabulary terms, LocalTexts texts, float[] cells, int start) {
        terms.makeRoom();
        cells[start + 1] = (float) terms.generation();
        for (int at = start + ColumnEncoder.TEXT_HEADER, previous = -1; at < start + (int) cells[start]; at += 2) {
            int word = texts.countIn(terms, (int) cells[at]);
            cells[at] = (float) word;
            cells[at + 1] = (float) terms.count(terms.addPair(previous, word));
            previous = word;
        }
    }

    private void addNumber(int[] known, float cell) {
        int at = -Arrays.binarySearch(known, 0, wholeCount, (int) cell) - 1;
        if (!isExact(cell) || (at >= 0 && wholeCount == LabelSearch.MOST_CLASSES)) {
            wholes = null;
        } else if (at >= 0) {
            int[] longer = wholeCount < known.length ? known : Arrays.copyOf(known, 2 * wholeCount);
            System.arraycopy(longer, at, longer, at + 1, wholeCount++ - at);
            longer[at] = (int) cell;
            wholes = longer;
        }
    }

    /** Only a small whole number has kept its value as a float. */
    boolean isExact(float cell) {
        return Math.abs(cell) < 0x1p24 && cell == (float) (int) cell && field.origin() == 0;
    }

    /** Returns the number of distinct values if they could be classes; else 0. */
    int classes() {
        return wholes == null || isForgotten ? 0 : wholeCount + (values == null ? 0 : values.size());
    }

    /** Returns whether some of a column's filled cells were kept as numbers. */
    boolean hasNumbers(long filled) {
        return filled > textCells;
    }

    /** Judges a column with so many filled cells. */
    ColumnVerdict verdict(long filled) {
        if (filled == 0 || (terms != null && terms.size() == 0)) {
            return ColumnVerdict.EMPTY;
        } else if (terms != null || times != null) {
            return terms != null ? ColumnVerdict.WORDS : ColumnVerdict.TIMES;
        } else if (values == null
                || (field.kind() == Schema.Kind.CODES
                        && values.names().stream().allMatch(name -> Float.isFinite((float) Cells.value(name))))) {
            return ColumnVerdict.NUMBERS;
        } else if (field.spelling() == Columns.Spelling.AS_WRITTEN) {
            return ColumnVerdict.TEXT;
        }
        ColumnVerdict verdict = ColumnVerdict.of(filled - textCells, textCells, values.spellings(), values.size());
        return verdict == ColumnVerdict.TEXT && isForgotten ? ColumnVerdict.IDENTIFIER : verdict;
    }

    /** Names the first word of a column that seems to hold numbers. */
    String firstWord() {
        List<Categories.Written> all = values().spellings();
        Categories.Written word = all.stream()
                .filter(value -> Cells.isWord(value.text))
                .findFirst()
                .orElse(all.get(0));
        return "line " + word.line + head.place(column) + Messages.quote(word.text) + " is not a number";
    }
}
