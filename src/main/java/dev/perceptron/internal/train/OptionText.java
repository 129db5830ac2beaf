package dev.perceptron.internal.train;

import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.Scale;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.OptionException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** An option's value as users write it. Asking for a kind of value that it is not throws {@link OptionException}. */
public record OptionText(Option option, String text) {
    /** Returns the option's argument, one of those that its help lists. */
    private String choice() {
        String word = text.toLowerCase(Locale.ROOT);
        if (!List.of(option.argument().split("\\|")).contains(word)) {
            throw refusal("one of " + option.argument().replace("|", ", "));
        }
        return word;
    }

    <E extends Enum<E>> E choice(E[] values) {
        return Enum.valueOf(values[0].getDeclaringClass(), choice().toUpperCase(Locale.ROOT));
    }

    boolean is(String word) {
        return choice().equals(word);
    }

    boolean isAuto() {
        return text.equals("auto") && option.fallback().equals("auto");
    }

    /** Returns a whole number from 1, or 0 for {@code auto}. */
    int count(int most) {
        return isAuto() ? 0 : (int) whole(1, most, "a whole number from 1 to " + most);
    }

    long whole() {
        return whole(Long.MIN_VALUE, Long.MAX_VALUE, "a whole number");
    }

    private long whole(long least, long most, String wanted) {
        try {
            long number = Long.parseLong(text);
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // refused below
        }
        throw refusal(wanted);
    }

    /** Returns a number from {@code least}, or 0 for {@code auto}. */
    double number(double least) {
        return isAuto() ? 0 : real(least, 1e30, "a number from " + (least == 0 ? "0" : "1e-30") + " to 1e30");
    }

    double fraction() {
        return real(0, Math.nextDown(1.0), "a fraction from 0 up to 1, such as 0.1");
    }

    Scale scale() {
        if (isAuto() || text.equals("none")) {
            return isAuto() ? Scale.AUTO : Scale.NONE;
        }
        return new Scale(false, real(1e-15, 1e15, "auto, none or a number from 1e-15 to 1e15"));
    }

    private double real(double least, double most, String wanted) {
        try {
            double number = new BigDecimal(text).doubleValue();
            if (number >= least && number <= most) {
                return number + 0;
            }
        } catch (NumberFormatException e) {
            // refused below
        }
        throw refusal(wanted);
    }

    /** Splits at commas; {@code \,} is a comma within a label. */
    List<String> labels() {
        if (text.isEmpty()) {
            return List.of();
        }
        Set<String> labels = new HashSet<>();
        for (String part : text.split(text.contains("\\") ? "(?<!\\\\)," : ",", -1)) {
            labels.add(part.replace("\\,", ",").strip());
        }
        if (labels.contains("")) {
            throw refusal("labels with commas between them");
        }
        return Labels.sorted(labels);
    }

    /** A space keeps a label's last backslash from escaping the comma after it; reading strips the space again. */
    public static String of(List<String> labels) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < labels.size(); i++) {
            text.append(i == 0 ? "" : labels.get(i - 1).endsWith("\\") ? " ," : ",");
            text.append(labels.get(i).replace(",", "\\,"));
        }
        return text.toString();
    }

    public static String of(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    /** Returns the fewest digits that read back the same; {@code Double.toString} differs between JDKs. */
    static String of(double number) {
        for (int digits = 1; ; digits++) {
            BigDecimal rounded = new BigDecimal(number, new MathContext(digits));
            if (rounded.doubleValue() == number) {
                return rounded.stripTrailingZeros().toPlainString();
            }
        }
    }

    private OptionException refusal(String wanted) {
        return new OptionException("`" + option.key() + "` must be " + wanted + ", not '" + text + "'");
    }
}
