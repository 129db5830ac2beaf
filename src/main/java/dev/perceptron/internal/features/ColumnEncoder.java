package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns one column's cells into features, for files and records alike. Safe to share.
 *
 * <p>It takes two steps, so that a training file can wait between them until its columns are known. First a cell is <em>coded</em> as a float: a
 * number less its origin, NaN for a gap, or a NaN that carries the code of a text value. Free text and times need more room, so their values follow the
 * row's last cell, and the cell says where they start. Then the coded cell is <em>emitted</em> as features.
 */
public abstract sealed class ColumnEncoder {
    /** The values that start a free text: its length, and the generation of its codes. Each word then has its code, and that of its pair with the word before. */
    public static final int TEXT_HEADER = 2;

    private static final int GAP = 0x7FC00000;

    /** Every place in a row stays a whole number that a float holds. */
    private static final int LONGEST_ROW = 1 << 23;

    final Columns.Column column;

    private ColumnEncoder(Columns.Column column) {
        this.column = column;
    }

    /** Returns the encoder of a column with features, which is number {@code place} of those. A date {@code order} overrides the column's own. */
    static ColumnEncoder of(Columns.Column column, int place, Columns.@Nullable DateOrder order) {
        return switch (column.role()) {
            case TEXT -> new Text(column, place);
            case WORDS -> new FreeText(column, place);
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

    /** Returns the cell for values that are about to be appended to a row. */
    public static float next(RowBlock row) {
        return (float) (row.end - row.start(row.count()));
    }

    /** Gives a word its code. */
    public interface WordCoder {
        int code(char[] text, int from, int to);
    }

    /** Appends the words of a free text to a row, without their pairs, and returns its cell. */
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
     * Codes a trimmed cell that is not a gap, and may change the text. A value or term that the column lacks joins the {@code additions}, if there are any.
     *
     * @throws IllegalArgumentException with the end of a sentence about the cell, if it does not suit the column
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

    /** Adds the name that a record's value, or each of its words, would have as a feature, if it has none. */
    public void addUnseen(Object value, Set<String> into) {}

    /** Adds the features of a cell of some coded {@code cells} to a sparse row, from feature {@code first} on. */
    abstract void emit(float cell, float[] cells, int first, Row into);

    private static final class Numeric extends ColumnEncoder {
        Numeric(Columns.Column column) {
            super(column);
        }

        @Override
        public float code(char[] text, int from, int to, RowBlock row, @Nullable VocabularyGrowth additions) {
            float cell = (float) (Numbers.parse(text, from, to) - column.origin());
            if (!Float.isFinite(cell)) {
                throw new IllegalArgumentException(Numbers.complaint(new String(text, from, to - from), cell));
            }
            return cell;
        }

        @Override
        float code(Object value, RowBlock row, @Nullable VocabularyGrowth additions) {
            float cell = value instanceof Number number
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

    private static final class Text extends ColumnEncoder {
        private final Categories values;

        private final int place;

        Text(Columns.Column column, int place) {
            super(column);
            this.place = place;
            values = new Categories(column.values(), column.spelling());
        }

        @Override
        public float code(char[] text, int from, int to, RowBlock row, @Nullable VocabularyGrowth additions) {
            return codeCell(new String(text, from, to - from), row, additions);
        }

        @Override
        float codeCell(String cell, RowBlock row, @Nullable VocabularyGrowth additions) {
            int code = values.codeOf(cell);
            return cellOf(code < 0 && additions != null ? additions.code(place, cell) : code);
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

    private static final class FreeText extends ColumnEncoder {
        /** Made on first use, since that takes a while and emitting does not need it. */
        private volatile @Nullable Vocabulary vocabulary;

        private final int place;

        FreeText(Columns.Column column, int place) {
            super(column);
            this.place = place;
        }

        private Vocabulary terms() {
            Vocabulary known = vocabulary;
            return known == null ? built() : known;
        }

        @Override
        public void addUnseen(Object value, Set<String> into) {
            char[] text = Cells.trimmed(value.toString()).toCharArray();
            int length = Cells.isGap(text, 0, text.length, column.spelling()) ? 0 : text.length;
            Words.split(text, 0, length, column.spelling(), (word, first, end) -> {
                if (terms().findWord(word, first, end) < 0) {
                    into.add(column.name() + ": " + new String(word, first, end - first));
                }
            });
        }

        private synchronized Vocabulary built() {
            Vocabulary terms = vocabulary == null ? new Vocabulary(column.values()) : vocabulary;
            vocabulary = terms;
            return terms;
        }

        @Override
        public float code(char[] text, int from, int to, RowBlock row, @Nullable VocabularyGrowth additions) {
            Vocabulary terms = terms();
            int start = row.end;
            WordCoder coder = (word, first, end) -> {
                int code = terms.findWord(word, first, end);
                return code < 0 && additions != null
                        ? additions.code(place, new String(word, first, end - first))
                        : code;
            };
            float cell = appendWords(text, from, to, column.spelling(), coder, row);
            for (int at = start + TEXT_HEADER + 2; at < row.end; at += 2) {
                int first = (int) row.values[at - 2], second = (int) row.values[at];
                int pair = Math.max(first, second) < terms.size() ? terms.findPair(first, second) : -1;
                boolean isNew = pair < 0 && Math.min(first, second) >= 0;
                row.values[at + 1] = (float)
                        (isNew && additions != null
                                ? additions.code(
                                        place, additions.text(place, first) + " " + additions.text(place, second))
                                : pair);
            }
            return cell;
        }

        /** Sorts the terms in the room after the row's entries, and counts each run. */
        @Override
        void emit(float cell, float[] cells, int first, Row into) {
            if (Float.isNaN(cell)) {
                return;
            }
            int start = (int) cell, size = into.size(), end = size;
            into.startSparse(size + (int) cells[start]);
            int[] features = into.columns();
            for (int at = start + TEXT_HEADER; at < start + (int) cells[start]; at++) {
                features[end] = first + (int) cells[at];
                end += ~(int) cells[at] >>> 31;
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

    private static final class Time extends ColumnEncoder {
        private final Columns.Times times;
        private final Columns.@Nullable DateOrder order;

        Time(Columns.Column column, Columns.@Nullable DateOrder given) {
            super(column);
            times = Objects.requireNonNull(column.times());
            order = given == null ? times.order() : given;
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
            int at = (int) cell;
            int day = (int) cells[order == Columns.DateOrder.MONTH_FIRST || Float.isNaN(cells[at]) ? at + 1 : at];
            float position =
                    (float) (Math.min(times.last(), day + (double) cells[at + 2] / Dates.DAY_SECONDS) - times.first());
            if (position > 0) {
                into.add(first, position);
            }
            into.add(first + 1 + Math.floorMod(day + 3, 7), 1); // 1970 began on a Thursday
            if (column.values().size() > 7) {
                into.add(first + 8 + (int) cells[at + 2] / 3600, 1);
            }
        }
    }
}
