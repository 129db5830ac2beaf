package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.read.Reading;
import java.util.ArrayList;
import java.util.List;

/**
 * How each cell of a table is parsed. It is settled before the first chunk, and never changes.
 *
 * @param spellings for each column that is not numbers, what counts as a gap
 * @param origins what each column's numbers lose before they are rounded
 * @param kept the columns whose cells are also wanted as written
 * @param decimalMark a point, a comma, or {@link DecimalMark#UNKNOWN}
 */
@SuppressWarnings("ArrayRecordComponent")
record Schema(
        CsvHead head,
        Kind[] kinds,
        Columns.Spelling[] spellings,
        double[] origins,
        List<Integer> kept,
        char decimalMark) {
    enum Kind {
        /** Numbers, among which a word is a fault. */
        NUMBER,
        /** Numbers as far as the sample shows; a word is kept, for the whole file to decide. */
        LIKELY_NUMBER,
        TEXT,
        WORDS,
        LABEL,
        SKIPPED;

        boolean isNumber() {
            return this == NUMBER || this == LIKELY_NUMBER;
        }
    }

    static Schema of(CsvHead head, Kind[] kinds, Columns.Spelling[] spellings, double[] origins, Reading reading)
            throws BadFileException {
        boolean[] isNumber = new boolean[kinds.length];
        for (int column = 0; column < kinds.length; column++) {
            isNumber[column] = kinds[column].isNumber();
        }
        List<Integer> kept = new ArrayList<>();
        for (String name : reading.hints.kept) {
            kept.add(new CsvRoles(head, reading).resolveAmongAll("`keep`", name));
        }
        return new Schema(head, kinds, spellings, origins, kept, DecimalMark.of(head, isNumber, reading));
    }
}
