package dev.perceptron.internal.features;

import java.util.regex.Pattern;

/** What a cell of a table holds. */
public final class Cells {
    private Cells() {}

    /** Compiled only when a word might be a dressed-up number. */
    private static final class Dressed {
        static final Pattern NUMBER = Pattern.compile(
                "[-+\\u2212(]?\\p{Sc}?\\h?-?(\\d{1,3}([,.'\\u2019\\h]\\d{3})+|\\d+)([.,]\\d+)?([eE][-+]?\\d+)?\\h?[%)\\p{Sc}]?");
    }

    public static boolean isSpace(char c) {
        return c <= ' ' || c == '\u00A0' || c == '\u202F' || c == '\u200B' || c == '\uFEFF';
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
        return !Float.isNaN(Numbers.parse(cell.toCharArray(), 0, cell.length()))
                || Numbers.isInfinity(cell)
                || (cell.length() < 40 && Dressed.NUMBER.matcher(cell).matches());
    }

    /** Returns a sampled cell's number under either decimal mark, or NaN. */
    public static float value(String cell) {
        return Numbers.parse(cell.replace(',', '.').toCharArray(), 0, cell.length());
    }

    public static boolean isWord(String cell) {
        return !isGap(cell) && !isNumeric(cell);
    }
}
