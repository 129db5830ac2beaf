package dev.perceptron.cli;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Formats numbers and text, the same in every locale. It avoids {@code String.format}, whose first call would add to
 * the start-up time.
 */
final class Text {
    private Text() {}

    static String fixed(double number, int decimals) {
        return new BigDecimal(number).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
    }

    /** Formats a number with at most five significant digits. */
    static String brief(double number) {
        if (!Double.isFinite(number)) {
            return Double.toString(number);
        }
        BigDecimal rounded = new BigDecimal(number, new MathContext(5)).stripTrailingZeros();
        return Math.abs(number) >= 1e-5 && Math.abs(number) < 1e9 ? rounded.toPlainString() : rounded.toString();
    }

    static String percent(double share) {
        // Cap at 99.99%, so that only a perfect result prints as 100.00%.
        return fixed(share < 1 ? Math.min(99.99, 100 * share) : 100, 2) + "%";
    }

    static String accuracy(long correct, long rows) {
        return percent((double) correct / (double) rows) + " (" + correct + " of " + rows + ")";
    }

    /** Replaces control characters with spaces, so that a user's text cannot break a line or control the terminal. */
    static String printable(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            characters[i] = Character.isISOControl(characters[i]) ? ' ' : characters[i];
        }
        return new String(characters);
    }
}
