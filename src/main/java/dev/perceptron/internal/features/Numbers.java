package dev.perceptron.internal.features;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;

/** Parses decimal numbers in place. */
public final class Numbers {
    /** A float holds every whole number of this many digits. */
    private static final int EXACT_DIGITS = 7;

    private Numbers() {}

    /** Returns the value of a run of up to {@code most} digits, or -1 if it is anything else. */
    public static int whole(char[] text, int from, int to, int most) {
        // Setting up the loop costs several times as much as one digit.
        if (to - from == 1) {
            return isDigit(text[from]) ? text[from] - '0' : -1;
        }
        if (from >= to || to - from > most) {
            return -1;
        }
        int value = 0;
        for (int i = from; i < to; i++) {
            if (!isDigit(text[i])) {
                return -1;
            }
            value = 10 * value + text[i] - '0';
        }
        return value;
    }

    public static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    /** Returns the value if it is a short run of digits, or -1. */
    public static int small(char[] text, int from, int to) {
        return whole(text, from, to, EXACT_DIGITS);
    }

    /** Returns the nearest float, which may be infinite, or NaN if the text is not a decimal number. */
    public static float parse(char[] text, int from, int to) {
        int small = small(text, from, to);
        if (small >= 0) {
            return small;
        }
        try {
            return endsAsNumber(text, from, to) ? JavaFloatParser.parseFloat(text, from, to - from) : Float.NaN;
        } catch (NumberFormatException notANumber) {
            return Float.NaN;
        }
    }

    /** Does the same for a number that is to lose an origin before it is rounded. */
    public static float parse(char[] text, int from, int to, double origin) {
        return origin == 0 ? parse(text, from, to) : (float) (parseDouble(text, from, to) - origin);
    }

    static double parseDouble(char[] text, int from, int to) {
        try {
            return endsAsNumber(text, from, to) ? JavaDoubleParser.parseDouble(text, from, to - from) : Double.NaN;
        } catch (NumberFormatException notANumber) {
            return Double.NaN;
        }
    }

    /** The parser takes Java's literals, of which 1f, 2d, NaN and Infinity end in a letter. */
    private static boolean endsAsNumber(char[] text, int from, int to) {
        return from < to && (isDigit(text[to - 1]) || text[to - 1] == '.') && text[from] <= '9';
    }

    /** Returns whether a word stands for infinity. */
    public static boolean isInfinity(String word) {
        String unsigned = word.startsWith("-") || word.startsWith("+") ? word.substring(1) : word;
        return unsigned.equalsIgnoreCase("inf") || unsigned.equalsIgnoreCase("infinity");
    }

    /** Says why {@link #parse} gave no finite value for a word. */
    public static String complaint(String word, float parsed) {
        return Float.isInfinite(parsed) || isInfinity(word)
                ? " is infinite, or too large for a float"
                : " is not a number";
    }
}
