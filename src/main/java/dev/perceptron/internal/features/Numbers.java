package dev.perceptron.internal.features;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;

/** Parses decimal numbers in place. A number is rounded to a double and then to a float, as NumPy and pandas do. */
public final class Numbers {
    /** A decimal of up to so many characters has digits, and a power of ten, that a double holds exactly. */
    public static final int SHORT = 15;

    private Numbers() {}

    /** Returns the nearest double to a {@link #SHORT} decimal, which one division gives. Its {@code scale} is 0 if it has no point. */
    public static double shortDecimal(boolean isNegative, long digits, long scale) {
        return (double) digits / (double) (Math.max(1, scale) * (isNegative ? -1 : 1));
    }

    /** Returns the value of a run of up to {@code most} digits, or -1 if it is anything else. */
    public static int whole(String text, int most) {
        int value = text.isEmpty() || text.length() > most ? -1 : 0;
        for (int i = 0; i < text.length() && value >= 0; i++) {
            value = isDigit(text.charAt(i)) ? 10 * value + text.charAt(i) - '0' : -1;
        }
        return value;
    }

    public static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    /** Returns NaN if the text is not a decimal number. The parser takes Java's literals, of which 1f, 2d, NaN and Infinity end in a letter. */
    public static double parse(char[] text, int from, int to) {
        long digits = 0, scale = 0;
        int at = from < to && text[from] == '-' ? from + 1 : from;
        for (int end = to - from <= SHORT ? to : at;
                at < end && (isDigit(text[at]) || (text[at] == '.' && scale == 0));
                at++) {
            digits = text[at] == '.' ? digits : 10 * digits + text[at] - '0';
            scale = text[at] == '.' ? 1 : 10 * scale;
        }
        if (at == to && at > from && isDigit(text[at - 1])) {
            return shortDecimal(text[from] == '-', digits, scale);
        } else if (from == to || !(isDigit(text[to - 1]) || text[to - 1] == '.') || text[from] > '9') {
            return Double.NaN;
        }
        try {
            return JavaDoubleParser.parseDouble(text, from, to - from);
        } catch (NumberFormatException notANumber) {
            return Double.NaN;
        }
    }

    /** Does the same for bytes. */
    public static double parse(byte[] text, int from, int to) {
        if (from == to || !(isDigit(text[to - 1]) || text[to - 1] == '.')) {
            return Double.NaN;
        }
        try {
            return JavaDoubleParser.parseDouble(text, from, to - from);
        } catch (NumberFormatException notANumber) {
            return Double.NaN;
        }
    }

    public static double parse(String text) {
        return parse(text.toCharArray(), 0, text.length());
    }

    /** Returns whether a word stands for infinity. */
    public static boolean isInfinity(String word) {
        String unsigned = word.startsWith("-") || word.startsWith("+") ? word.substring(1) : word;
        return unsigned.equalsIgnoreCase("inf") || unsigned.equalsIgnoreCase("infinity");
    }

    /** Says why a word gave no finite float. */
    public static String complaint(String word, float parsed) {
        return Float.isInfinite(parsed) || isInfinity(word)
                ? " is infinite, or too large for a float"
                : " is not a number";
    }
}
