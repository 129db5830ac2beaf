package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns one column's cells into features, for both files and records. Thread-safe.
 *
 * <p>Encoding has two steps, because a training file is parsed before the roles and values of its columns are known.
 * First {@code code} turns a cell into one float, the <em>coded cell</em>: a number minus the column's origin, NaN for
 * a gap, or a NaN whose payload is the code of a text value. Free text and times need several floats. Those are
 * appended after the row's last cell, and the coded cell is their offset in the row. Later {@code emit} turns the coded
 * cell into features.
 */
public abstract sealed class ColumnEncoder {
    /**
     * The number of floats in the header of a coded free text: its total length, and the {@link Vocabulary} generation
     * of its codes. Two floats follow for each word: the word's code, and the code of the pair that it forms with the
     * previous word.
     */
    public static final int TEXT_HEADER = 2;

    /** The bits of {@link Float#NaN}. A text value's code plus 1 is added to them. */
    private static final int GAP = 0x7FC00000;

    /** Words past this offset in a row are dropped, so that every offset is exact as a float. */
    private static final int LONGEST_ROW = 1 << 23;

    final Columns.Column column;

    private ColumnEncoder(Columns.Column column) {
        this.column = column;
    }

    /**
     * Creates the encoder of a column. {@code index} counts only columns that have features. A non-null {@code order}
     * overrides the column's date order.
     */
    static ColumnEncoder of(Columns.Column column, int index, Columns.@Nullable DateOrder order) {
        return switch (column.role()) {
            case TEXT -> new Text(column, index);
            case WORDS -> new FreeText(column, index);
            case TIME -> new Time(column, order);
            default -> new Numeric(column);
        };
    }

    /** Returns the coded cell of a text value; a gap, if the code is -1. */
    public static float cellOf(int code) {
        return Float.intBitsToFloat(GAP + 1 + code);
    }

    /** Returns a cell's code, or -1 for a gap or a number. */
    public static int codeOf(float cell) {
        return Float.isNaN(cell) ? Float.floatToRawIntBits(cell) - GAP - 1 : -1;
    }

    /** Returns the offset, within the unfinished row, of the next value to be appended, for use as a coded cell. */
    public static float next(RowBlock row) {
        return (float) (row.end - row.start(row.count()));
    }

    /** Maps a word to its code. */
    public interface WordCoder {
        int code(char[] text, int from, int to);
    }

    /**
     * Appends the header and the word codes of a free text to a row, and returns the coded cell. The codes of the pairs
     * are left as -1.
     */
    public static float appendWords(
            char[] text, int from, int to, Columns.Spelling spelling, WordCoder coder, RowBlock row) {
        float cell = next(row);
        int start = row.end;
        int limit = row.start(row.count()) + LONGEST_ROW;
        row.append(0);
        row.append(0);
        Words.split(text, from, to, spelling, (word, first, end) -> {
            if (row.end < limit) {
                row.append((float) coder.code(word, first, end));
                row.append(-1);
            }
        });
        row.values[start] = (float) (row.end - start);
        return cell;
    }

    /**
     * Codes a trimmed cell that is not a gap. May overwrite {@code text}. A value or term that the column does not have
     * is added to {@code additions}, unless that is null.
     *
     * @throws IllegalArgumentException if the cell does not suit the column; the caller puts the cell's description in
     *     front of the message
     */
    public abstract float code(char[] text, int from, int to, RowBlock row, @Nullable VocabularyGrowth additions);

    /** Returns whether a coded text value is not among the column's. */
    public boolean lacks(float cell) {
        return codeOf(cell) < 0 || codeOf(cell) >= column.features();
    }

    /** Codes a record's value. */
    float code(Object value, RowBlock row, @Nullable VocabularyGrowth additions) {
        String cell = Cells.trimmed(value.toString());
        return Cells.isGap(cell, column.spelling()) ? Float.NaN : codeCell(cell, row, additions);
    }

    float codeCell(String cell, RowBlock row, @Nullable VocabularyGrowth additions) {
        return code(cell.toCharArray(), 0, cell.length(), row, additions);
    }

    /** If a record's value, or any word of it, has no feature, adds the name that the feature would have. */
    public void addUnseen(Object value, Set<String> into) {}

    /**
     * Appends the features of {@code cell}, one of the coded {@code cells} of a row, to a sparse row. The column's
     * features are numbered from {@code first}.
     */
    abstract void emit(float cell, float[] cells, int first, Row into);

    /** One feature: the number minus the column's origin. */
    private static final class Numeric extends ColumnEncoder {
        Numeric(Columns.Column column) {
            super(column);
        }

        @Override
        public float code(char[] text, int from, int to, RowBlock row, @Nullable VocabularyGrowth additions) {
            float cell = (float) (Numbers.parse(text, from, to) - column.origin());
            if (!Float.isFinite(cell)) {
                throw new IllegalArgumentException(Numbers.errorSuffix(new String(text, from, to - from), cell));
            }
            return cell;
        }

        @Override
        float code(Object value, RowBlock row, @Nullable VocabularyGrowth additions) {
            // Less an origin, a Float differs from its printed digits, which are what training on records reads.
            float cell = value instanceof Number number && !(value instanceof Float && column.origin() != 0)
                    ? (float) (number.doubleValue() - column.origin())
                    : Float.POSITIVE_INFINITY;
            return Float.isInfinite(cell) ? super.code(value, row, additions) : cell;
        }

        @Override
        void emit(float cell, float[] cells, int first, Row into) {
            if (cell != 0) {
                into.add(first, cell);
            }
        }
    }

    /** One-hot encoding: a feature for each value. */
    private static final class Text extends ColumnEncoder {
        private final Categories values;

        private final int index;

        Text(Columns.Column column, int index) {
            super(column);
            this.index = index;
            values = new Categories(column.values(), column.spelling());
        }

        @Override
        public float code(char[] text, int from, int to, RowBlock row, @Nullable VocabularyGrowth additions) {
            return codeCell(new String(text, from, to - from), row, additions);
        }

        @Override
        float codeCell(String cell, RowBlock row, @Nullable VocabularyGrowth additions) {
            int code = values.codeOf(cell);
            return cellOf(code < 0 && additions != null ? additions.code(index, cell) : code);
        }

        @Override
        public void addUnseen(Object value, Set<String> into) {
            String cell = Cells.trimmed(value.toString());
            if (values.codeOf(cell) < 0 && !Cells.isGap(cell, column.spelling())) {
                into.add(column.name() + "=" + cell);
            }
        }

        @Override
        void emit(float cell, float[] cells, int first, Row into) {
            if (codeOf(cell) >= 0) {
                into.add(first + codeOf(cell), 1);
            }
        }
    }

    /** A bag of words: a feature for each word and each pair of adjacent words, whose value is its count. */
    private static final class FreeText extends ColumnEncoder {
        /** Built on first use, because building is slow and {@link #emit} does not need it. */
        private volatile @Nullable Vocabulary vocabulary;

        private final int index;

        FreeText(Columns.Column column, int index) {
            super(column);
            this.index = index;
        }

        private Vocabulary terms() {
            Vocabulary terms = vocabulary;
            return terms == null ? buildVocabulary() : terms;
        }

        private synchronized Vocabulary buildVocabulary() {
            if (vocabulary == null) {
                vocabulary = new Vocabulary(column.values());
            }
            return vocabulary;
        }

        @Override
        public void addUnseen(Object value, Set<String> into) {
            char[] text = Cells.trimmed(value.toString()).toCharArray();
            if (Cells.isGap(text, 0, text.length, column.spelling())) {
                return;
            }
            Words.split(text, 0, text.length, column.spelling(), (word, first, end) -> {
                if (terms().findWord(word, first, end) < 0) {
                    into.add(column.name() + ": " + new String(word, first, end - first));
                }
            });
        }

        @Override
        public float code(char[] text, int from, int to, RowBlock row, @Nullable VocabularyGrowth additions) {
            Vocabulary terms = terms();
            int start = row.end;
            WordCoder coder = (word, first, end) -> {
                int code = terms.findWord(word, first, end);
                return code < 0 && additions != null
                        ? additions.code(index, new String(word, first, end - first))
                        : code;
            };
            float cell = appendWords(text, from, to, column.spelling(), coder, row);
            for (int offset = start + TEXT_HEADER + 2; offset < row.end; offset += 2) {
                int first = (int) row.values[offset - 2], second = (int) row.values[offset];
                int pair = Math.max(first, second) < terms.size() ? terms.findPair(first, second) : -1;
                if (pair < 0 && Math.min(first, second) >= 0 && additions != null) {
                    pair = additions.code(index, additions.text(index, first) + " " + additions.text(index, second));
                }
                row.values[offset + 1] = (float) pair;
            }
            return cell;
        }

        /**
         * Emits each term's count: copies the terms' features past the row's entries, sorts them there, and merges
         * equal neighbours.
         */
        @Override
        void emit(float cell, float[] cells, int first, Row into) {
            if (Float.isNaN(cell)) {
                return;
            }
            int start = (int) cell, size = into.size(), end = size;
            into.startSparse(size + (int) cells[start]);
            int[] features = into.columns();
            for (int offset = start + TEXT_HEADER; offset < start + (int) cells[start]; offset++) {
                features[end] = first + (int) cells[offset];
                end += ~(int) cells[offset] >>> 31; // drops the code -1 without a branch
            }
            Arrays.sort(features, size, end);
            for (int i = size, previous = -1; i < end; i++) {
                if (features[i] == previous) {
                    into.values()[size - 1]++;
                } else {
                    previous = features[i];
                    features[size] = previous;
                    into.values()[size++] = 1;
                }
            }
            into.startSparse(size);
        }
    }

    /** A feature for the days since the earliest training time, then one-hot weekdays and, optionally, hours. */
    private static final class Time extends ColumnEncoder {
        private final Columns.Times times;
        private final Columns.@Nullable DateOrder order;

        Time(Columns.Column column, Columns.@Nullable DateOrder override) {
            super(column);
            times = Objects.requireNonNull(column.times());
            order = override == null ? times.order() : override;
        }

        @Override
        public float code(char[] text, int from, int to, RowBlock row, @Nullable VocabularyGrowth additions) {
            float cell = next(row);
            if (!Dates.append(text, from, to, order, row)) {
                return Float.NaN;
            } else if (Math.abs(row.values[row.end - 3] - row.values[row.end - 2]) > 0) {
                throw new IllegalArgumentException(
                        " could have its day or its month first; write the year first, or say `dates day-first` or `dates month-first`");
            }
            return cell;
        }

        @Override
        void emit(float cell, float[] cells, int first, Row into) {
            if (Float.isNaN(cell)) {
                into.add(first, cell);
                return;
            }
            int offset = (int) cell;
            int day = (int)
                    cells[order == Columns.DateOrder.MONTH_FIRST || Float.isNaN(cells[offset]) ? offset + 1 : offset];
            float position = (float)
                    (Math.min(times.last(), day + (double) cells[offset + 2] / Dates.DAY_SECONDS) - times.first());
            if (position > 0) {
                into.add(first, position);
            }
            into.add(first + 1 + Math.floorMod(day + 3, 7), 1); // 1970 began on a Thursday
            if (column.values().size() > 7) {
                into.add(first + 8 + (int) cells[offset + 2] / 3600, 1);
            }
        }
    }
}
