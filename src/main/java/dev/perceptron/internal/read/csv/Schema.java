package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Columns.Role;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Dates;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.Words;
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
    private static final int ROLE_SAMPLE_CELLS = 200;

    /**
     * How one column is parsed.
     *
     * @param role how its cells are stored
     * @param isProvisional whether the whole file decides between numbers and text. A provisional {@code NUMBER} column
     *     stores any other cell as text, which would otherwise be an error. A provisional {@code TEXT} column holds a few
     *     integers that are too large for a float, and stores them as text in case they are the label.
     * @param slot the column's index in a coded row, or -1 if it is not stored
     * @param spelling how text is normalised, and which cells count as missing
     * @param origin the offset subtracted from a number before it is rounded to float
     */
    record Field(Role role, boolean isProvisional, int slot, Columns.Spelling spelling, double origin) {
        /** Returns the field of the label or of a dropped column. */
        static Field unstored(Role role, Columns.Spelling spelling) {
            return new Field(role, false, -1, spelling, 0);
        }

        boolean holdsLargeCodes() {
            return role == Role.TEXT && isProvisional;
        }
    }

    static Schema of(CsvHead head, List<Field> fields, int slots, @Nullable TableEncoder encoder, NamedColumns named)
            throws BadFileException {
        List<Integer> kept = new ArrayList<>();
        for (String name : head.context.options.kept) {
            kept.add(named.resolveAmongAll("`keep`", name));
        }
        List<Integer> numeric = CsvHead.columnsWhere(fields.size(), c -> fields.get(c).role == Role.NUMBER);
        return new Schema(head, List.copyOf(fields), slots, encoder, kept, DecimalMark.of(head, numeric));
    }

    /** Builds the schema of a training file. Roles that the options do not give are guessed from the sample. */
    static Schema guess(CsvHead head, NamedColumns named) throws BadFileException {
        Map<Integer, Role> requested = new HashMap<>();
        if (head.dialect.delimiter() == Delimiter.FAST_TEXT) {
            requested.put(1, Role.WORDS);
        }
        for (String name : head.context.options.words) {
            requested.put(named.resolve("`words`", name), Role.WORDS);
        }
        for (String name : head.context.options.numbers) {
            requested.put(named.resolve("`numbers`", name), Role.NUMBER);
        }
        for (String name : head.context.options.text) {
            requested.put(named.resolve("`text`", name), Role.TEXT);
        }
        List<Field> fields = new ArrayList<>();
        int slots = 0;
        for (int c = 0; c < head.width; c++) {
            Role given = requested.get(c);
            Columns.Spelling spelling = given == Role.TEXT ? Columns.Spelling.AS_WRITTEN : Columns.Spelling.CASELESS;
            if (c == named.label || named.dropped[c]) {
                fields.add(Field.unstored(c == named.label ? Role.LABEL : Role.DROPPED, spelling));
                continue;
            }
            List<String> cells = head.cells(c);
            List<String> present = new ArrayList<>(cells);
            present.removeIf(Cells::isGap);
            Role role = given != null ? given : roleOf(present);
            double origin = role == Role.NUMBER ? Origins.choose(cells.size(), row -> Cells.value(cells.get(row))) : 0;
            boolean isProvisional = given == null && role == Role.NUMBER;
            boolean areCodes = isProvisional && named.label < 0 && areLargeCodes(present);
            fields.add(new Field(areCodes ? Role.TEXT : role, isProvisional, slots++, spelling, origin));
        }
        return of(head, fields, slots, null, named);
    }

    private static Role roleOf(List<String> cells) {
        int examined = Math.min(ROLE_SAMPLE_CELLS, cells.size()), numbers = 0, dates = 0, missing = 0;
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
            return Role.TIME;
        } else if (ColumnVerdict.hasManyWords(examined - numbers, numbers)) {
            return Words.areFreeText(cells) ? Role.WORDS : Role.TEXT;
        }
        return Role.NUMBER;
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
