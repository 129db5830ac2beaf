package dev.perceptron.internal.model;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.Scale;
import dev.perceptron.learn.KernelType;
import dev.perceptron.learn.Multiclass;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Rule;
import dev.perceptron.simd.Backend;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The declaration of a training option: its name, default, range and help text.
 *
 * <p>The type of the default determines how values are parsed and printed. A numeric default outside the range stands
 * for {@code auto}. A boolean is written as one of the two words in {@link #argument}, of which the first is the
 * default.
 */
public final class Setting<T> {
    private static final List<Setting<?>> DECLARED = new ArrayList<>();

    public static final Setting<Rule> RULE = choice("rule", Rule.AVERAGED, "the learning rule");
    public static final Setting<Multiclass> MULTICLASS =
            choice("multiclass", Multiclass.JOINT, "how more than two classes are trained");
    public static final Setting<Integer> EPOCHS = new Setting<>(
            "epochs",
            "N",
            0,
            1,
            1e6,
            "the most epochs; auto is 100,000 / rows, within 10 (batch: 100; shards: a few more) and 1,000");
    public static final Setting<Double> RATE = new Setting<>("rate", "R", 1.0, 1e-30, 1e30, "the learning rate");
    public static final Setting<Boolean> INIT =
            new Setting<>("init", "zero|random", false, "the first weights; random is uniform in [-1, 1]");
    public static final Setting<Boolean> SHUFFLE =
            new Setting<>("shuffle", "true|false", true, "visit the rows in a new order each epoch");
    public static final Setting<Long> SEED =
            new Setting<>("seed", "N", 1L, "the seed of the row order, the random start and the splits");
    public static final Setting<Scale> SCALE = new Setting<>(
            "scale",
            "auto|none|NUMBER",
            Scale.AUTO,
            1e-15,
            1e15,
            "scale each column from the data, not at all, or divide all by a number");
    public static final Setting<List<String>> POSITIVE =
            new Setting<>("positive", "LABEL,...", List.of(), "these labels become class 1, the rest -1");
    public static final Setting<Double> MARGIN = new Setting<>(
            "margin",
            "M",
            -1.0,
            0,
            1e30,
            "also update when the true class leads by no more than M; auto comes from the rows for a linear averaged model, and is else 0");
    public static final Setting<Double> L2 = new Setting<>(
            "l2", "A", 0.0, 0, 1e30, "after each epoch, divide the weights by 1 + A * rate * rows; try 0.0001");
    public static final Setting<Double> L1 = new Setting<>(
            "l1", "A", 0.0, 0, 1e30, "after each epoch, move each weight A * rate * rows towards 0; try 0.001");
    public static final Setting<Boolean> CLASS_WEIGHT =
            new Setting<>("class-weight", "none|balanced", false, "balanced gives each class the same total weight");
    public static final Setting<Double> VALIDATION = new Setting<>(
            "validation",
            "FRACTION",
            0.0,
            0,
            Math.nextDown(1.0),
            "hold out this share of each class, stop early and keep the best epoch");
    public static final Setting<KernelType> KERNEL =
            choice("kernel", KernelType.NONE, "train in the dual form, with this kernel");
    public static final Setting<Double> GAMMA = new Setting<>(
            "gamma", "G", 0.0, 1e-30, 1e30, "the scale of the poly and rbf kernels; auto takes it from the data");
    public static final Setting<Integer> DEGREE =
            new Setting<>("degree", "N", 3, 1, 20, "the degree of the poly kernel");
    public static final Setting<Double> COEF0 =
            new Setting<>("coef0", "C", 1.0, 0, 1e30, "the constant of the poly kernel");
    public static final Setting<Integer> SHARDS = new Setting<>(
            "shards", "N", 1, 1, 1e6, "train N parts of the rows side by side, and average them after each epoch");

    /**
     * The settings above, which can change a model; those below affect only speed and memory. Every released model
     * format lists these in this order, so a change to the list needs a new version of the format.
     */
    public static final List<Setting<?>> OF_MODEL = List.copyOf(DECLARED);

    public static final Setting<Integer> THREADS =
            new Setting<>("threads", "N", 0, 1, 1024, "the most threads; auto is one per core");
    public static final Setting<Backend> BACKEND = choice("backend", Backend.AUTO, "the inner loops");
    public static final Setting<Layout> LAYOUT = choice("layout", Layout.AUTO, "how rows lie in memory");

    public static final List<Setting<?>> ALL = List.copyOf(DECLARED);

    public final String key;

    /** The form of a value, for help texts. */
    public final String argument;

    /** The default value. */
    public final T fallback;

    public final String help;

    /** The index in {@link #ALL}. */
    final int index = DECLARED.size();

    private final double min;
    private final double max;

    private Setting(String key, String argument, T fallback, double min, double max, String help) {
        this.key = key;
        this.argument = argument;
        this.fallback = fallback;
        this.min = min;
        this.max = max;
        this.help = help;
        DECLARED.add(this);
    }

    private Setting(String key, String argument, T fallback, String help) {
        this(key, argument, fallback, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, help);
    }

    private static <E extends Enum<E>> Setting<E> choice(String key, E fallback, String help) {
        StringJoiner words = new StringJoiner("|");
        for (E choice : fallback.getDeclaringClass().getEnumConstants()) {
            words.add(word(choice));
        }
        return new Setting<>(key, words.toString(), fallback, help);
    }

    /** Returns the setting with this key, or throws {@link OptionException}. */
    public static Setting<?> named(String key) {
        for (Setting<?> setting : ALL) {
            if (setting.key.equals(key)) {
                return setting;
            }
        }
        throw new OptionException("there is no option '" + key + "'; the options are "
                + String.join(", ", ALL.stream().map(each -> each.key).toList()));
    }

    /** Returns how users and model files spell a choice. */
    public static String word(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    /** Parses a value, or throws {@link OptionException}. */
    @SuppressWarnings("unchecked")
    T parse(String text) {
        int choice = List.of(argument.split("\\|", -1)).indexOf(text.toLowerCase(Locale.ROOT));
        try {
            if (text.equals("auto") && print(fallback).equals("auto")) {
                return fallback;
            } else if (fallback instanceof Enum<?> constant && choice >= 0) {
                return (T) constant.getDeclaringClass().getEnumConstants()[choice];
            } else if (fallback instanceof Boolean flag && choice >= 0) {
                return (T) Boolean.valueOf(flag == (choice == 0));
            } else if (fallback instanceof Integer) {
                return checked((T) Integer.valueOf(text), text);
            } else if (fallback instanceof Long) {
                return (T) Long.valueOf(text);
            } else if (fallback instanceof Double) {
                return checked((T) Double.valueOf(new BigDecimal(text).doubleValue()), text);
            } else if (fallback instanceof Scale) {
                return text.equals("none")
                        ? (T) Scale.NONE
                        : checked((T) new Scale(false, new BigDecimal(text).doubleValue()), text);
            } else if (fallback instanceof List) {
                // A comma within a label is written with a backslash before it.
                String[] parts = text.isEmpty() ? new String[0] : text.split("(?<!\\\\),", -1);
                List<String> labels =
                        Stream.of(parts).map(part -> part.replace("\\,", ",")).toList();
                return checked((T) labels, text);
            }
        } catch (NumberFormatException notANumber) {
            // refused below
        }
        throw invalid(text);
    }

    /**
     * Validates a value and returns its canonical form, or throws an {@link OptionException} that quotes {@code input}.
     */
    @SuppressWarnings("unchecked")
    T checked(T value, Object input) {
        if (value instanceof List<?> labels) {
            Set<String> stripped =
                    labels.stream().map(label -> label.toString().strip()).collect(Collectors.toSet());
            if (stripped.contains("")) {
                throw invalid(input);
            }
            return (T) Labels.sorted(stripped);
        }
        double number =
                value instanceof Number plain ? plain.doubleValue() : value instanceof Scale scale ? scale.number() : 0;
        if (!isInRange(number)) {
            throw invalid(input instanceof Scale ? number : input);
        }
        // Adding 0 turns -0 into 0.
        return value instanceof Double ? (T) Double.valueOf(number + 0) : Objects.requireNonNull(value);
    }

    private boolean isInRange(double number) {
        return number >= min && number <= max;
    }

    private OptionException invalid(Object input) {
        String expected = "one of " + argument.replace("|", ", ");
        if (fallback instanceof Integer || fallback instanceof Long) {
            expected = "a whole number" + (fallback instanceof Long ? "" : " from 1 to " + (int) max);
        } else if (fallback instanceof Double) {
            expected = max < 1
                    ? "a fraction from 0 up to 1, such as 0.1"
                    : "a number from " + (min == 0 ? "0" : "1e-30") + " to 1e30";
        } else if (fallback instanceof Scale) {
            expected = "auto, none or a number from 1e-15 to 1e15";
        } else if (fallback instanceof List) {
            expected = "labels with commas between them";
        }
        return new OptionException("`" + key + "` must be " + expected + ", not '" + input + "'");
    }

    /** Returns a value's canonical text, which {@link #parse} reads back. */
    public String print(T value) {
        if (value instanceof Enum<?> choice) {
            return word(choice);
        } else if (value instanceof Boolean) {
            return argument.split("\\|", -1)[value.equals(fallback) ? 0 : 1];
        } else if (value instanceof Scale scale) {
            return scale.isAuto() ? "auto" : scale.number() == 0 ? "none" : shortest(scale.number());
        } else if (value instanceof Number number) {
            return !isInRange(number.doubleValue())
                    ? "auto"
                    : number instanceof Double real ? shortest(real) : number.toString();
        }
        // A space keeps a label's last backslash from escaping the comma after it; parsing strips the space again.
        StringBuilder text = new StringBuilder();
        for (Object label : (List<?>) value) {
            text.append(text.isEmpty() ? "" : text.charAt(text.length() - 1) == '\\' ? " ," : ",");
            text.append(label.toString().replace(",", "\\,"));
        }
        return text.toString();
    }

    /** Returns the shortest decimal that parses to the same double. {@code Double.toString} differs between JDKs. */
    private static String shortest(double number) {
        int digits = 1;
        while (new BigDecimal(number, new MathContext(digits)).doubleValue() != number) {
            digits++;
        }
        return new BigDecimal(number, new MathContext(digits))
                .stripTrailingZeros()
                .toPlainString();
    }
}
