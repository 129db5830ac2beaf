package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import java.util.regex.Pattern;

/** Classifies the text of a table's cell: a missing value (a <em>gap</em>), a number or a word. */
public final class Cells {
    private Cells() {}

    /** Patterns for numbers with extra formatting. The holder class delays compiling them until they are needed. */
    private static final class Patterns {
        /** Numbers in brackets, quotes or a call; after an abbreviation or a currency; before a unit; or in a list. */
        static final Pattern WRAPPED = Pattern.compile(
                ("[\\w.]*[(\\['\"]+ *#([,; ]+#)*+ *[)\\]'\"]+|(\\p{L}{1,3}\\.|\\p{L}{0,3}\\p{Sc}|USD|EUR|GBP|INR|JPY|CNY|CHF|CAD|AUD)\\h?#"
                                + "|#\\h?[\\p{L}°][\\p{L}/²³]{0,4}|-?\\d*\\.\\d+([,; ]+#)++")
                        .replace("#", "[-+]?(\\d+([.,]\\d+)*+|\\.\\d+)([eE][-+]?\\d+)?"));

        /** A number that may have thousands separators, a currency sign, a per cent sign or accounting brackets. */
        static final Pattern NUMBER = Pattern.compile(
                "[-+\\u2212(]?\\p{Sc}?\\h?-?(\\d{1,3}([,.'\\u2019\\h]\\d{3})+|\\d+)([.,]\\d+)?([eE][-+]?\\d+)?\\h?[%)\\p{Sc}]?");
    }

    public static boolean isSpace(char c) {
        return c <= ' ' || c == '\u00A0' || c == '\u202F' || c == '\u200B' || c == '\uFEFF';
    }

    public static String trimmed(String cell) {
        int from = 0;
        int to = cell.length();
        while (from < to && isSpace(cell.charAt(from))) {
            from++;
        }
        while (from < to && isSpace(cell.charAt(to - 1))) {
            to--;
        }
        return cell.substring(from, to);
    }

    /**
     * Returns whether a trimmed cell is a missing value. Under {@code AS_WRITTEN} only an empty cell is. The length and
     * the first and last characters are tested first, so that most cells need no string.
     */
    public static boolean isGap(char[] text, int from, int to, Columns.Spelling spelling) {
        return from == to
                || (spelling != Columns.Spelling.AS_WRITTEN
                        && to - from <= 4
                        && "?Nn#<".indexOf(text[from]) >= 0
                        && "?AaNnLl>".indexOf(text[to - 1]) >= 0
                        && isGap(new String(text, from, to - from)));
    }

    /** Like {@link #isGap(char[], int, int, Columns.Spelling)}, for a trimmed string. */
    public static boolean isGap(String cell, Columns.Spelling spelling) {
        return spelling == Columns.Spelling.AS_WRITTEN ? cell.isEmpty() : isGap(cell);
    }

    /** Returns whether a trimmed cell stands for a missing value. */
    public static boolean isGap(String cell) {
        return switch (cell) {
            case "", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "null", "Null", "NULL" -> true;
            default -> false;
        };
    }

    /**
     * Returns whether a cell is meant as a number, even one that cannot be read, such as {@code $1,200} or {@code inf}.
     * A column of those must be refused, and not pass for text.
     */
    public static boolean isNumeric(String cell) {
        if (cell.isEmpty() || Character.isLetter(cell.charAt(0))) {
            return Numbers.isInfinity(cell);
        }
        return !Double.isNaN(Numbers.parse(cell))
                || Numbers.isInfinity(cell)
                || (cell.length() < 40 && Patterns.NUMBER.matcher(cell).matches());
    }

    /**
     * Returns whether a cell is one or more numbers with other text around them, such as {@code Rs. 137}, {@code 5 cm}
     * or {@code [0.1, 0.2]}.
     */
    public static boolean isWrappedNumber(String cell) {
        return Patterns.WRAPPED.matcher(cell).matches();
    }

    /** Parses a cell whose decimal mark may be a point or a comma. Returns NaN if it is not a number. */
    public static double value(String cell) {
        return Numbers.parse(cell.replace(',', '.'));
    }

    public static boolean isWord(String cell) {
        return !isGap(cell) && !isNumeric(cell);
    }
}
