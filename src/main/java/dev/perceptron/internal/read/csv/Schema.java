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
 * How each cell of a table is parsed. It is settled before the first chunk, and never changes.
 *
 * @param slots the cells of a coded row
 * @param encoder the model's, if the file is read for one
 * @param kept the columns whose cells are also wanted as written
 * @param decimalMark a point, a comma, or {@link DecimalMark#UNKNOWN}
 */
record Schema(
        CsvHead head,
        List<Field> fields,
        int slots,
        @Nullable TableEncoder encoder,
        List<Integer> kept,
        char decimalMark) {
    private static final int SAMPLED_FOR_WORDS = 200;

    enum Kind {
        /** Numbers, among which a word is a fault. */
        NUMBER,
        /** Numbers as far as the sample shows; a word is kept, for the whole file to decide. */
        LIKELY_NUMBER,
        /** A few whole numbers that are too large for a float. They are kept as text, since they may be the label. */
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

    /** A column, with its place in a coded row, or -1. Its {@code spelling} also says what counts as a gap. */
    record Field(Kind kind, int slot, Columns.Spelling spelling, double origin) {}

    static Schema of(
            CsvHead head, List<Field> fields, @Nullable TableEncoder encoder, NamedColumns named, ReadContext context)
            throws BadFileException {
        boolean[] isNumber = new boolean[fields.size()];
        int slots = 0;
        for (int column = 0; column < isNumber.length; column++) {
            isNumber[column] = fields.get(column).kind.isNumber();
            slots += fields.get(column).slot < 0 ? 0 : 1;
        }
        List<Integer> kept = new ArrayList<>();
        for (String name : context.hints.kept) {
            kept.add(named.resolveAmongAll("`keep`", name));
        }
        return new Schema(head, List.copyOf(fields), slots, encoder, kept, DecimalMark.of(head, isNumber, context));
    }

    /** Guesses from the first rows of a training file what the user has not said. */
    static Schema guess(CsvHead head, NamedColumns named, ReadContext context) throws BadFileException {
        Map<Integer, Kind> asked = new HashMap<>();
        if (head.dialect.delimiter() == Delimiter.FAST_TEXT) {
            asked.put(1, Kind.WORDS);
        }
        for (String name : context.hints.words) {
            asked.put(named.resolve("`words`", name), Kind.WORDS);
        }
        for (String name : context.hints.numbers) {
            asked.put(named.resolve("`numbers`", name), Kind.NUMBER);
        }
        for (String name : context.hints.text) {
            asked.put(named.resolve("`text`", name), Kind.TEXT);
        }
        List<Field> fields = new ArrayList<>();
        for (int c = 0, slots = 0; c < head.width; c++) {
            int column = c;
            Kind kind = c == named.label
                    ? Kind.LABEL
                    : named.dropped[c]
                            ? Kind.SKIPPED
                            : asked.containsKey(c) ? asked.get(c) : kindOf(head.sample, c, named.label < 0);
            double origin = kind.isNumber() || kind == Kind.CODES
                    ? Origins.choose(
                            head.sample.size(),
                            row -> Cells.value(head.sample.get(row).cell(column)))
                    : 0;
            fields.add(new Field(
                    kind,
                    kind.isStored() ? slots++ : -1,
                    asked.get(c) == Kind.TEXT ? Columns.Spelling.AS_WRITTEN : Columns.Spelling.CASELESS,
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
        int judged = Math.min(SAMPLED_FOR_WORDS, cells.size()), numbers = 0, dates = 0, missing = 0;
        for (String cell : cells.subList(0, judged)) {
            if (Cells.isNumeric(cell)) {
                numbers++;
            } else if (Dates.isDate(cell)) {
                dates++;
            } else if (Dates.isMissing(cell)) {
                missing++;
            }
        }
        if (dates > 0
                && !ColumnVerdict.wordsAreCommon(judged - missing - dates, dates)
                && 2 * dates > judged - missing) {
            return Kind.TIME;
        } else if (ColumnVerdict.wordsAreCommon(judged - numbers, numbers)) {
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
