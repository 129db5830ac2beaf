package dev.perceptron.cli;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Numbers and tables for people, the same in every locale. {@code String.format} would slow a short run's start. */
final class Text {
    private Text() {}

    static String fixed(double number, int decimals) {
        return new BigDecimal(number).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
    }

    /** Returns five significant digits at most. */
    static String brief(double number) {
        if (!Double.isFinite(number)) {
            return Double.toString(number);
        }
        BigDecimal rounded = new BigDecimal(number, new MathContext(5)).stripTrailingZeros();
        return Math.abs(number) >= 1e-5 && Math.abs(number) < 1e9 ? rounded.toPlainString() : rounded.toString();
    }

    static String percent(double share) {
        // One wrong row in a great many must not round to perfect.
        return fixed(share < 1 ? Math.min(99.99, 100 * share) : 100, 2) + "%";
    }

    static String accuracy(long correct, long rows) {
        return percent((double) correct / (double) rows) + " (" + correct + " of " + rows + ")";
    }

    /** Keeps users' text from breaking a line or steering a terminal. */
    static String printable(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            characters[i] = Character.isISOControl(characters[i]) ? ' ' : characters[i];
        }
        return new String(characters);
    }

    /** Returns aligned rows: the first {@code textColumns} columns to the left, the others to the right. */
    static String table(List<List<String>> rows, int textColumns) {
        StringBuilder table = new StringBuilder();
        List<Integer> widths = new ArrayList<>();
        for (List<String> row : rows) {
            for (int c = 0; c < row.size(); c++) {
                if (c == widths.size()) {
                    widths.add(0);
                }
                widths.set(c, Math.max(widths.get(c), row.get(c).length()));
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int c = 0; c < row.size(); c++) {
                String padding = " ".repeat(widths.get(c) - row.get(c).length());
                line.append(c == 0 ? "" : "  ").append(c < textColumns ? row.get(c) + padding : padding + row.get(c));
            }
            table.append(printable(line.toString()).stripTrailing()).append('\n');
        }
        return table.toString();
    }
}
