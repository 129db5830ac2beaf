package dev.perceptron.internal.read.csv;

import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Words;
import java.util.List;

/** The one place where what the whole file shows of a column is weighed against what its first rows suggested. */
enum ColumnVerdict {
    NUMBERS,
    TEXT,
    WORDS,
    TIMES,
    EMPTY,
    /** Text that is nearly all different, which a model could only learn by heart. */
    IDENTIFIER,
    /** Numbers with words among them or round them, which must not pass for text. */
    SPOILED;

    private static final int MANY_VALUES = 10;

    /** Returns whether there are too many words among some numbers to be slips. */
    static boolean wordsAreCommon(long words, long numbers) {
        return words > numbers || (words >= 3 && 19 * words >= numbers);
    }

    /** Judges a column of some plain {@code numbers}, and of cells that were coded as {@code values}. */
    static ColumnVerdict of(long numbers, long codedCells, List<Categories.Written> values, int distinct) {

        long words = codedCells;
        int wrapped = 0;
        int numeric = 0;
        boolean hasFractions = false;
        boolean wordsHaveLetters = false;
        // The first values tell what the rest look like.
        List<Categories.Written> first = values.subList(0, Math.min(1000, values.size()));
        for (Categories.Written value : first) {
            boolean isNumeric = Cells.isNumeric(value.text);
            boolean isWrapped =
                    !isNumeric && value.text.chars().anyMatch(Character::isDigit) && Cells.isWrappedNumber(value.text);
            words -= isNumeric ? value.count : 0;
            numeric += isNumeric ? 1 : 0;
            wrapped += isWrapped ? 1 : 0;
            hasFractions |= (isNumeric || isWrapped) && value.text.matches(".*\\d\\.\\d.*");
            wordsHaveLetters |= !isNumeric && value.text.chars().anyMatch(Character::isLetterOrDigit);
        }
        boolean areMeasurements = 2 * (wrapped + numeric) > first.size()
                && (wrapped > numeric
                        ? hasFractions || wrapped >= MANY_VALUES
                        : numeric >= MANY_VALUES && (hasFractions || !wordsHaveLetters));
        if (areMeasurements || !wordsAreCommon(words, numbers + codedCells - words)) {
            return SPOILED;
        }
        return codedCells + numbers >= Words.SIZEABLE && 3L * distinct > 2 * (codedCells + numbers) ? IDENTIFIER : TEXT;
    }
}
