package dev.perceptron.internal.features;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;

/**
 * Parses decimal numbers without copying their text. Callers round the resulting double to a float, so a number is
 * rounded twice, as in NumPy and pandas.
 */
public final class Numbers {
    /** The most characters in a decimal whose digits, as an integer, and power of ten are both exact doubles. */
    public static final int SHORT = 15;

    private Numbers() {}

    /**
     * Returns ±digits / scale, the correctly rounded value of a decimal of at most {@link #SHORT} characters.
     * {@code scale} is 10 to the power of the number of decimal places, or 0 if there is no point.
     */
    public static double shortDecimal(boolean isNegative, long digits, long scale) {
        return (double) digits / (double) (Math.max(1, scale) * (isNegative ? -1 : 1));
    }

    /** Parses an unsigned integer of at most {@code maxDigits} digits. Returns -1 for any other text. */
    public static int whole(String text, int maxDigits) {
        if (text.isEmpty() || text.length() > maxDigits) {
            return -1;
        }
        int value = 0;
        for (int i = 0; i < text.length(); i++) {
            if (!isDigit(text.charAt(i))) {
                return -1;
            }
            value = 10 * value + text.charAt(i) - '0';
        }
        return value;
    }

    public static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    /**
     * Parses a decimal number, or returns NaN. {@link JavaDoubleParser} also accepts Java literals such as 1f, 2d, NaN
     * and Infinity, so text that ends in a letter is rejected first.
     */
    public static double parse(char[] text, int from, int to) {
        long digits = 0, scale = 0;
        int i = from < to && text[from] == '-' ? from + 1 : from;
        int end = to - from <= SHORT ? to : i; // a longer text skips this fast path
        for (; i < end && (isDigit(text[i]) || (text[i] == '.' && scale == 0)); i++) {
            digits = text[i] == '.' ? digits : 10 * digits + text[i] - '0';
            scale = text[i] == '.' ? 1 : 10 * scale;
        }
        if (i == to && i > from && isDigit(text[i - 1])) {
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

    /** Like {@link #parse(char[], int, int)}, for ASCII bytes. */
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

    /** Returns the end of an error message that says why a word did not parse to a finite float. */
    public static String errorSuffix(String word, float parsed) {
        return Float.isInfinite(parsed) || isInfinity(word)
                ? " is infinite, or too large for a float"
                : " is not a number";
    }
}
