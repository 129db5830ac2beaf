package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns.Role;
import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Words;
import java.util.List;

/** What a column turns out to hold once the whole file has been read. It may differ from the guess in the schema. */
enum ColumnVerdict {
    NUMBERS(Role.NUMBER),
    TEXT(Role.TEXT),
    WORDS(Role.WORDS),
    TIMES(Role.TIME),
    LABEL(Role.LABEL),
    /** Left out before parsing, by an option or as an identifier. */
    SKIPPED(Role.DROPPED),
    EMPTY(Role.DROPPED),
    /** Text whose values are mostly distinct, so that a model could only memorise them. */
    IDENTIFIER(Role.DROPPED),
    /** Numbers with a few stray words among them, or with units attached. This is an error, not a text column. */
    CORRUPT_NUMBERS(Role.DROPPED);

    private static final int MANY_VALUES = 10;

    final Role role;

    ColumnVerdict(Role role) {
        this.role = role;
    }

    /** Returns whether a column has too many words for them to be typos: a majority, or at least 3 and at least 5%. */
    static boolean hasManyWords(long words, long numbers) {
        return words > numbers || (words >= 3 && 19 * words >= numbers);
    }

    /**
     * Classifies a column with {@code numbers} numeric cells and {@code codedCells} cells that were stored as text. The
     * latter have the spellings in {@code values}, which make {@code distinct} values after merging.
     */
    static ColumnVerdict of(long numbers, long codedCells, List<Categories.Written> values, int distinct) {
        long words = codedCells;
        int wrapped = 0;
        int numeric = 0;
        boolean hasFractions = false;
        boolean wordsHaveLetters = false;
        // Only the first 1,000 spellings are examined. A "wrapped" one is a number with a unit or brackets,
        // such as "5 cm".
        List<Categories.Written> first = values.subList(0, Math.min(1000, values.size()));
        for (Categories.Written value : first) {
            boolean isNumeric = Cells.isNumeric(value.text);
            boolean isWrapped =
                    !isNumeric && value.text.chars().anyMatch(Character::isDigit) && Cells.isWrappedNumber(value.text);
            if (isNumeric) {
                words -= value.count;
                numeric++;
            } else if (isWrapped) {
                wrapped++;
            }
            hasFractions |= (isNumeric || isWrapped) && value.text.matches(".*\\d\\.\\d.*");
            wordsHaveLetters |= !isNumeric && value.text.chars().anyMatch(Character::isLetterOrDigit);
        }
        boolean areMeasurements = 2 * (wrapped + numeric) > first.size()
                && (wrapped > numeric
                        ? hasFractions || wrapped >= MANY_VALUES
                        : numeric >= MANY_VALUES && (hasFractions || !wordsHaveLetters));
        if (areMeasurements || !hasManyWords(words, numbers + codedCells - words)) {
            return CORRUPT_NUMBERS;
        }
        return codedCells + numbers >= Words.MIN_SAMPLE_CELLS && 3L * distinct > 2 * (codedCells + numbers)
                ? IDENTIFIER
                : TEXT;
    }
}
