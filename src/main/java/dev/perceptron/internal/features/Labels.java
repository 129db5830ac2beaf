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

/** The spelling and the order of labels and text values. */
public final class Labels {
    public static final String TOO_MANY = "the labels have more than " + Limits.CLASSES
            + " classes, which is the limit; is the label a measurement or an identifier?";

    private static final int LONGEST_NUMBER = 60;

    private Labels() {}

    /** Refuses more classes than the limit. */
    public static void requireRoom(int classes) {
        if (classes > Limits.CLASSES) {
            throw new IllegalArgumentException(TOO_MANY);
        }
    }

    /** Returns the one spelling of a label or text value: {@code +1} and {@code 1.0} are {@code 1}, {@code TRUE} is {@code true}. */
    public static String canonical(String label) {
        String text = label.strip().replace("\r\n", " ").replace('\n', ' ').replace('\r', ' ');
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return text.toLowerCase(Locale.ROOT);
        }
        BigDecimal number = number(text);
        return number == null ? composed(text) : number.toPlainString();
    }

    /** An accent may be part of its letter or follow it; ASCII spares a short run the loading of Unicode's tables. */
    private static String composed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                return normalized(text, Normalizer.Form.NFC);
            }
        }
        return text;
    }

    /** Compiled only when text is not ASCII. */
    private static final class Marks {
        static final Pattern MANY = Pattern.compile("([\\p{M}\\uFF9E\\uFF9F]{30})[\\p{M}\\uFF9E\\uFF9F]++");
    }

    /** Keeps only 30 combining marks in a row, the limit of Unicode's stream-safe text, because the time to sort them grows with their square. */
    static String normalized(String text, Normalizer.Form form) {
        return Normalizer.normalize(
                text.length() > 30 ? Marks.MANY.matcher(text).replaceAll("$1") : text, form);
    }

    /** Returns whether a label is a decimal number. */
    public static boolean isNumber(String label) {
        return number(label) != null;
    }

    /** Returns classes in their order: by value if all are numbers, else as text. */
    public static List<String> sorted(Collection<String> classes) {
        boolean numbers = true;
        for (String name : classes) {
            numbers &= isNumber(name);
        }
        List<String> sorted = new ArrayList<>(classes);
        sorted.sort(null);
        if (numbers) {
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
