package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Dates;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.Words;
import dev.perceptron.internal.read.ReadContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The plan for parsing each column of a table. It is fixed before the first chunk, so threads can share it.
 *
 * @param slots the number of cells stored in a coded row
 * @param encoder the model's encoder, or null when reading for a new model
 * @param kept the columns whose raw cells go to the {@code keep} listener
 * @param decimalMark a point, a comma, or {@link DecimalMark#UNKNOWN}
 */
record Schema(
        CsvHead head,
        List<Field> fields,
        int slots,
        @Nullable TableEncoder encoder,
        List<Integer> kept,
        char decimalMark) {
    private static final int KIND_SAMPLE_CELLS = 200;

    enum Kind {
        /** Numbers. Any other cell is an error. */
        NUMBER,
        /** Numbers in the sample. Any other cell is stored as text, and {@link ColumnVerdict} decides at the end. */
        LIKELY_NUMBER,
        /**
         * A few distinct integers, too large for a float to hold exactly. Stored as text in case they are the label.
         */
        CODES,
        TEXT,
        WORDS,
        TIME,
        LABEL,
        SKIPPED;

        boolean isNumber() {
            return this == NUMBER || this == LIKELY_NUMBER;
        }

        boolean isStored() {
            return this != LABEL && this != SKIPPED;
        }
    }

    /**
     * How one column is parsed.
     *
     * @param slot the column's index in a coded row, or -1 if it is not stored
     * @param spelling how text is normalised, and which cells count as missing
     * @param origin the offset subtracted from a number before it is rounded to float
     */
    record Field(Kind kind, int slot, Columns.Spelling spelling, double origin) {}

    static Schema of(
            CsvHead head, List<Field> fields, @Nullable TableEncoder encoder, NamedColumns named, ReadContext context)
            throws BadFileException {
        boolean[] isNumber = new boolean[fields.size()];
        int slots = 0;
        for (int column = 0; column < isNumber.length; column++) {
            isNumber[column] = fields.get(column).kind.isNumber();
            if (fields.get(column).slot >= 0) {
                slots++;
            }
        }
        List<Integer> kept = new ArrayList<>();
        for (String name : context.options.kept) {
            kept.add(named.resolveAmongAll("`keep`", name));
        }
        return new Schema(head, List.copyOf(fields), slots, encoder, kept, DecimalMark.of(head, isNumber, context));
    }

    /** Builds the schema of a training file. Column kinds that the options do not give are guessed from the sample. */
    static Schema guess(CsvHead head, NamedColumns named, ReadContext context) throws BadFileException {
        Map<Integer, Kind> requested = new HashMap<>();
        if (head.dialect.delimiter() == Delimiter.FAST_TEXT) {
            requested.put(1, Kind.WORDS);
        }
        for (String name : context.options.words) {
            requested.put(named.resolve("`words`", name), Kind.WORDS);
        }
        for (String name : context.options.numbers) {
            requested.put(named.resolve("`numbers`", name), Kind.NUMBER);
        }
        for (String name : context.options.text) {
            requested.put(named.resolve("`text`", name), Kind.TEXT);
        }
        List<Field> fields = new ArrayList<>();
        for (int c = 0, slots = 0; c < head.width; c++) {
            int column = c;
            Kind kind = c == named.label
                    ? Kind.LABEL
                    : named.dropped[c]
                            ? Kind.SKIPPED
                            : requested.containsKey(c) ? requested.get(c) : kindOf(head.sample, c, named.label < 0);
            double origin = kind.isNumber() || kind == Kind.CODES
                    ? Origins.choose(
                            head.sample.size(),
                            row -> Cells.value(head.sample.get(row).cell(column)))
                    : 0;
            fields.add(new Field(
                    kind,
                    kind.isStored() ? slots++ : -1,
                    requested.get(c) == Kind.TEXT ? Columns.Spelling.AS_WRITTEN : Columns.Spelling.CASELESS,
                    origin));
        }
        return of(head, fields, null, named, context);
    }

    private static Kind kindOf(List<Line> sample, int column, boolean mayBeLabel) {
        List<String> cells = new ArrayList<>();
        for (Line line : sample) {
            if (!Cells.isGap(line.cell(column))) {
                cells.add(line.cell(column));
            }
        }
        int examined = Math.min(KIND_SAMPLE_CELLS, cells.size()), numbers = 0, dates = 0, missing = 0;
        for (String cell : cells.subList(0, examined)) {
            if (Cells.isNumeric(cell)) {
                numbers++;
            } else if (Dates.isDate(cell)) {
                dates++;
            } else if (Dates.isMissing(cell)) {
                missing++;
            }
        }
        if (dates > 0
                && !ColumnVerdict.hasManyWords(examined - missing - dates, dates)
                && 2 * dates > examined - missing) {
            return Kind.TIME;
        } else if (ColumnVerdict.hasManyWords(examined - numbers, numbers)) {
            return Words.areFreeText(cells) ? Kind.WORDS : Kind.TEXT;
        }
        return mayBeLabel && areLargeCodes(cells) ? Kind.CODES : Kind.LIKELY_NUMBER;
    }

    private static boolean areLargeCodes(List<String> cells) {
        Set<Double> values = new HashSet<>();
        for (String cell : cells) {
            double value = Cells.value(cell);
            if (value != Math.rint(value) || (values.add(value) && values.size() > LabelSearch.FEW_CLASSES)) {
                return false;
            }
        }
        return values.stream().anyMatch(value -> Math.abs(value) >= 0x1p24);
    }
}
