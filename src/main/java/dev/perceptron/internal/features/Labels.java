package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.Limits;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Normalises and sorts labels and text values. */
public final class Labels {
    public static final String TOO_MANY = "the labels have more than " + Limits.CLASSES
            + " classes, which is the limit; is the label a measurement or an identifier?";

    private static final int LONGEST_NUMBER = 60;

    private Labels() {}

    /** Throws if the number of classes is over the limit. */
    public static void checkClassLimit(int classes) {
        if (classes > Limits.CLASSES) {
            throw new IllegalArgumentException(TOO_MANY);
        }
    }

    /**
     * Returns the canonical spelling of a label or text value: {@code +1} and {@code 1.0} become {@code 1},
     * {@code TRUE} becomes {@code true}, and accents are composed with their letters (NFC).
     */
    public static String canonical(String label) {
        String text = label.strip().replace("\r\n", " ").replace('\n', ' ').replace('\r', ' ');
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return text.toLowerCase(Locale.ROOT);
        }
        BigDecimal number = number(text);
        if (number != null) {
            return number.toPlainString();
        }
        // ASCII is already normalised, and skipping it avoids loading the Unicode tables at start-up.
        return isAscii(text) ? text : normalized(text, Normalizer.Form.NFC);
    }

    static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                return false;
            }
        }
        return true;
    }

    /** Matches more than 30 consecutive combining marks. The holder class delays compiling the pattern. */
    private static final class Marks {
        static final Pattern MANY = Pattern.compile("([\\p{M}\\uFF9E\\uFF9F]{30})[\\p{M}\\uFF9E\\uFF9F]++");
    }

    /**
     * Applies Unicode normalisation, after cutting each sequence of combining marks to 30, the limit in Unicode's
     * stream-safe format. The normaliser sorts such a sequence in quadratic time.
     */
    static String normalized(String text, Normalizer.Form form) {
        return Normalizer.normalize(
                text.length() > 30 ? Marks.MANY.matcher(text).replaceAll("$1") : text, form);
    }

    /** Returns whether a label is a decimal number. */
    public static boolean isNumber(String label) {
        return number(label) != null;
    }

    /** Sorts classes numerically if all are numbers, and otherwise as text. */
    public static List<String> sorted(Collection<String> classes) {

        List<String> sorted = new ArrayList<>(classes);
        sorted.sort(null);
        if (sorted.stream().allMatch(Labels::isNumber)) {
            sorted.sort(Comparator.comparing(BigDecimal::new));
        }
        return List.copyOf(sorted);
    }

    private static @Nullable BigDecimal number(String text) {
        if (text.isEmpty() || text.length() > LONGEST_NUMBER || "+-.0123456789".indexOf(text.charAt(0)) < 0) {
            return null;
        }
        try {
            BigDecimal number = new BigDecimal(text).stripTrailingZeros();
            return Math.abs((long) number.scale()) + number.precision() < LONGEST_NUMBER - 2 ? number : null;
        } catch (NumberFormatException | ArithmeticException notANumber) {
            return null;
        }
    }
}
