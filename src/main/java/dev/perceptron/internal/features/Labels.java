package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.Limits;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives each class a code as it first appears, however it is spelled. */
public final class Labels {
    private static final int LONGEST_NUMBER = 60;

    private final Map<String, Integer> codes = new HashMap<>();
    private final List<String> names = new ArrayList<>();

    /** For the latest whole number with each low bits: that number, and its code plus one. */
    private final int[] recent = new int[2 * 1024];

    /** Starts with no class. */
    public Labels() {}

    /**
     * Returns the code of a label.
     *
     * @throws IllegalArgumentException past {@link Limits#CLASSES}
     */
    public int code(String label) {
        Integer code = codes.get(label);
        if (code == null) {
            String name = canonical(label);
            code = codes.get(name);
            if (code == null) {
                requireRoom(names.size() + 1);
                code = names.size();
                names.add(name);
                codes.put(name, code);
            }
            codes.put(label, code);
        }
        return code;
    }

    /** Refuses more classes than the limit. */
    public static void requireRoom(int classes) {
        if (classes > Limits.CLASSES) {
            throw new IllegalArgumentException(
                    "the labels have more than " + Limits.CLASSES + " classes, which is the limit");
        }
    }

    /** Returns the code of a whole number, mostly without spelling it. */
    public int code(int label) {
        int at = (2 * label) & (recent.length - 1);
        if (recent[at + 1] == 0 || recent[at] != label) {
            recent[at + 1] = code(Integer.toString(label)) + 1;
            recent[at] = label;
        }
        return recent[at + 1] - 1;
    }

    /** Returns the classes, by code. */
    public List<String> names() {
        return List.copyOf(names);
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
                return Normalizer.normalize(text, Normalizer.Form.NFC);
            }
        }
        return text;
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
