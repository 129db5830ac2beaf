package dev.perceptron.learn;

import dev.perceptron.data.Labels;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Each training option, as the command line, a tuning grid and a model file spell it. */
public enum Option {
    /** See {@link Options#withRule}. */
    RULE("classic|averaged|batch", "averaged", "the learning rule"),
    /** See {@link Options#withMulticlass}. */
    MULTICLASS("joint|ovr", "joint", "how more than two classes are trained"),
    /** See {@link Options#withEpochs}. */
    EPOCHS("N", "auto", "the most epochs; auto is 100,000 / rows, within 10 (batch: 100) and 1,000"),
    /** See {@link Options#withRate}. */
    RATE("R", "1", "the learning rate"),
    /** See {@link Options#withRandomStart}. */
    INIT("zero|random", "zero", "the first weights; random is uniform in [-1, 1]"),
    /** See {@link Options#withShuffle}. */
    SHUFFLE("true|false", "true", "visit the rows in a new order each epoch"),
    /** See {@link Options#withSeed}. */
    SEED("N", "1", "the seed of the row order, the random start and the splits"),
    /** See {@link Options#withScale}. */
    SCALE("auto|none|NUMBER", "auto", "scale each column from the data, not at all, or divide all by a number"),
    /** See {@link Options#withPositive}. */
    POSITIVE("LABEL,...", "", "these labels become class 1, the rest -1"),
    /** See {@link Options#withMargin}. */
    MARGIN("M", "0", "also update when the true class leads by no more than M"),
    /** See {@link Options#withL2}. */
    L2("A", "0", "after each epoch, divide the weights by 1 + A * rate * rows; try 0.0001"),
    /** See {@link Options#withL1}. */
    L1("A", "0", "after each epoch, move each weight A * rate * rows towards 0; try 0.001"),
    /** See {@link Options#withBalancedClasses}. */
    CLASS_WEIGHT("none|balanced", "none", "balanced gives each class the same total weight"),
    /** See {@link Options#withValidation}. */
    VALIDATION("FRACTION", "0", "hold out this share of each class, stop early and keep the best epoch"),
    /** See {@link Options#withKernel}. */
    KERNEL("none|linear|poly|rbf", "none", "train in the dual form, with this kernel"),
    /** See {@link Options#withGamma}. */
    GAMMA("G", "auto", "the scale of the poly and rbf kernels; auto takes it from the data"),
    /** See {@link Options#withDegree}. */
    DEGREE("N", "3", "the degree of the poly kernel"),
    /** See {@link Options#withCoef0}. */
    COEF0("C", "1", "the constant of the poly kernel"),
    /** See {@link Options#withShards}. */
    SHARDS("N", "1", "train N parts of the rows side by side, and average them after each epoch"),
    /** See {@link Options#withThreads}. */
    THREADS("N", "auto", "the most threads; auto is one per core"),
    /** See {@link Options#withBackend}. */
    BACKEND("auto|scalar|vector", "auto", "the inner loops"),
    /** See {@link Options#withLayout}. */
    LAYOUT("auto|floats|bytes|sparse", "auto", "how rows lie in memory");

    private final String argument;
    private final String fallback;
    private final String help;

    Option(String argument, String fallback, String help) {
        this.argument = argument;
        this.fallback = fallback;
        this.help = help;
    }

    /**
     * Returns the option whose {@link #key} this is.
     *
     * @throws OptionException if there is none
     */
    public static Option named(String key) {
        List<String> keys = new ArrayList<>();
        for (Option option : values()) {
            if (option.key().equals(key)) {
                return option;
            }
            keys.add(option.key());
        }
        throw new OptionException("there is no option '" + key + "'; the options are " + String.join(", ", keys));
    }

    /** Returns the name, as in {@code class-weight}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the form of the value, for help texts. */
    public String argument() {
        return argument;
    }

    /** Returns the default value. */
    public String fallback() {
        return fallback;
    }

    /** Returns what the option does, in a line. */
    public String help() {
        return help;
    }

    /** Returns whether the option can change a model; the others change only how fast it is made. */
    public boolean changesResult() {
        return this != THREADS && this != BACKEND && this != LAYOUT;
    }

    /** Checks a value, and returns its one spelling. */
    String canonical(String value) {
        String text = value.strip();
        if (text.equals(fallback) || (this == SCALE && text.equals("none"))) {
            return text;
        }
        return switch (this) {
            case EPOCHS -> whole(text, 1, 1_000_000);
            case SEED -> whole(text, Long.MIN_VALUE, Long.MAX_VALUE);
            case DEGREE -> whole(text, 1, 20);
            case SHARDS, THREADS -> whole(text, 1, 1024);
            case RATE, GAMMA -> real(text, 1e-30, 1e30, "a number from 1e-30 to 1e30");
            case SCALE -> real(text, 1e-15, 1e15, "auto, none or a number from 1e-15 to 1e15");
            case MARGIN, L1, L2, COEF0 -> real(text, 0, 1e30, "a number from 0 to 1e30");
            case VALIDATION -> real(text, 0, Math.nextDown(1.0), "a fraction from 0 up to 1, such as 0.1");
            case POSITIVE -> labels(text);
            default -> choice(text.toLowerCase(Locale.ROOT));
        };
    }

    private String choice(String text) {
        if (!List.of(argument.split("\\|")).contains(text)) {
            throw refusal("one of " + argument.replace("|", ", "), text);
        }
        return text;
    }

    private String whole(String text, long least, long most) {
        try {
            long number = Long.parseLong(text);
            if (number >= least && number <= most) {
                return Long.toString(number);
            }
        } catch (NumberFormatException e) {
            // refused below
        }
        throw refusal(this == SEED ? "a whole number" : "a whole number from " + least + " to " + most, text);
    }

    private String real(String text, double least, double most, String wanted) {
        try {
            double number = new BigDecimal(text).doubleValue();
            if (number >= least && number <= most) {
                return spell(number);
            }
        } catch (NumberFormatException e) {
            // refused below
        }
        throw refusal(wanted, text);
    }

    /** Returns the fewest digits that read back the same; {@code Double.toString} differs between JDKs. */
    private static String spell(double number) {
        for (int digits = 1; ; digits++) {
            BigDecimal rounded = new BigDecimal(number, new MathContext(digits));
            if (rounded.doubleValue() == number) {
                return rounded.stripTrailingZeros().toPlainString();
            }
        }
    }

    private String labels(String text) {
        List<String> labels = splitLabels(text);
        if (labels.contains("")) {
            throw refusal("labels with commas between them", text);
        }
        return joinLabels(Labels.sorted(labels.stream().distinct().toList()));
    }

    /** Splits at commas; {@code \,} is a comma within a label. */
    static List<String> splitLabels(String text) {
        List<String> labels = new ArrayList<>();
        for (String part : text.replace("\\,", "\0").split(",", -1)) {
            labels.add(Labels.canonical(part.replace('\0', ',')));
        }
        return labels;
    }

    static String joinLabels(List<String> labels) {
        return String.join("\0", labels).replace(",", "\\,").replace('\0', ',');
    }

    private OptionException refusal(String wanted, String text) {
        return new OptionException("--" + key() + " must be " + wanted + ", not '" + text + "'");
    }
}
