package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.Row;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a record of raw values, by column name, into features, just as a line of a table would be. Safe to share. */
public final class RecordEncoder {
    /** What one call works with. */
    public final class Scratch {
        private final WordCells words = new WordCells(columns.length);
        private final int[] starts = new int[columns.length];
    }

    private final Columns.Column[] columns;
    private final @Nullable Categories[] categories;
    private final @Nullable Vocabulary[] vocabularies;
    private final TableEncoder encoder;

    public RecordEncoder(Columns given) {
        if (!(given instanceof Columns.Table table)) {
            throw new IllegalArgumentException(
                    "the model was not trained on a table, so its features have no names; give it an array");
        }
        columns = table.columns().toArray(new Columns.Column[0]);
        categories = new Categories[columns.length];
        vocabularies = new Vocabulary[columns.length];
        for (int c = 0; c < columns.length; c++) {
            categories[c] = columns[c].role() == Columns.Role.TEXT ? new Categories(columns[c]) : null;
            vocabularies[c] = columns[c].role() == Columns.Role.WORDS ? new Vocabulary(columns[c].values()) : null;
        }
        encoder = new TableEncoder(table, IntStream.range(0, columns.length).toArray(), new int[columns.length][0]);
    }

    /** Writes a record's features, which have lost their origins already. */
    public void encode(Map<String, ?> record, Scratch space, Row into) {
        float[] cells = into.startFloats(columns.length);
        for (int c = 0; c < columns.length; c++) {
            cells[c] = columns[c].features() == 0 ? 0 : cell(c, valueOf(columns[c].name(), record), space);
        }
        space.words.appendTo(into);
        for (int c = 0; c < columns.length; c++) {
            Vocabulary terms = vocabularies[c];
            if (terms != null) {
                terms.code(into.toFloats(into.size()), space.starts[c], code -> code);
            }
        }
        encoder.encode(into);
    }

    private static Object valueOf(String name, Map<String, ?> record) {
        Object value = record.get(name);
        if (value == null && !record.containsKey(name)) {
            throw new IllegalArgumentException("the record has no '" + name + "'; a gap is a null value");
        }
        return value == null ? "" : value;
    }

    private float cell(int c, Object value, Scratch space) {
        Categories values = categories[c];
        Vocabulary terms = vocabularies[c];
        if (values == null && terms == null) {
            return number(columns[c], value);
        }
        String text = Cells.trimmed(value.toString());
        if (terms != null) {
            space.starts[c] = (int) space.words.begin();
            Words.split(
                    Cells.isGap(text) ? "" : text,
                    (word, from, to) -> space.words.add(terms.word(new String(word, from, to - from))));
            return space.starts[c];
        }
        return Cells.isGap(text, columns[c].spelling())
                ? Float.NaN
                : TableEncoder.cellOf(Objects.requireNonNull(values).find(text, 0).code);
    }

    private static float number(Columns.Column column, Object value) {
        float number;
        if (value instanceof Number given) {
            if (Double.isNaN(given.doubleValue())) {
                return Float.NaN;
            }
            number = (float) (given.doubleValue() - column.origin());
        } else {
            String text = Cells.trimmed(value.toString());
            if (Cells.isGap(text)) {
                return Float.NaN;
            }
            number = Numbers.parse(text.toCharArray(), 0, text.length(), column.origin());
        }
        if (!Float.isFinite(number)) {
            throw new IllegalArgumentException(
                    "'" + column.name() + "': '" + value + "'" + Numbers.complaint(value.toString(), number));
        }
        return number;
    }
}
