package dev.perceptron.learn;

import dev.perceptron.rows.Layout;
import dev.perceptron.simd.Backend;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * How to train. Immutable: each {@code with} method returns a copy, or throws {@link OptionException} for a senseless
 * value.
 */
public final class Options {
    private static final Options DEFAULTS = new Options(new EnumMap<>(Option.class));

    /** The values that were asked for, each in its one spelling. */
    private final Map<Option, String> given;

    private Options(Map<Option, String> given) {
        this.given = given;
    }

    /** Returns the defaults, which suit most data. */
    public static Options defaults() {
        return DEFAULTS;
    }

    /** Sets any option from text, as the command line spells it. */
    public Options with(Option option, String value) {
        Map<Option, String> copy = new EnumMap<>(given);
        copy.put(option, option.canonical(value));
        return new Options(copy);
    }

    /** Sets the learning rule; the default is {@link Rule#AVERAGED}. */
    public Options withRule(Rule rule) {
        return with(Option.RULE, rule.name());
    }

    /** Sets how more than two classes are trained; the default is {@link Multiclass#JOINT}. */
    public Options withMulticlass(Multiclass multiclass) {
        return with(Option.MULTICLASS, multiclass.name());
    }

    /** Sets the most epochs; the default is 100,000 / rows, within 10 (100 for the batch rule) and 1,000. */
    public Options withEpochs(int epochs) {
        return with(Option.EPOCHS, Integer.toString(epochs));
    }

    /** Sets the learning rate; the default is 1. From a zero start it only scales the weights. */
    public Options withRate(double rate) {
        return with(Option.RATE, Double.toString(rate));
    }

    /** Starts from weights uniform in [-1, 1], drawn from the seed, and not from zero. */
    public Options withRandomStart(boolean random) {
        return with(Option.INIT, random ? "random" : "zero");
    }

    /** Sets whether each epoch visits the rows in a new order, as it does by default. */
    public Options withShuffle(boolean shuffle) {
        return with(Option.SHUFFLE, Boolean.toString(shuffle));
    }

    /** Sets the seed of the row order, the random start and the splits; the default is 1. */
    public Options withSeed(long seed) {
        return with(Option.SEED, Long.toString(seed));
    }

    /** Divides every column by one number, 1 for no scaling. By default each column is scaled from the data. */
    public Options withScale(double divisor) {
        return with(Option.SCALE, Double.toString(divisor));
    }

    /** Makes these labels class 1, and all others class -1. */
    public Options withPositive(String... labels) {
        return with(Option.POSITIVE, Option.joinLabels(List.of(labels)));
    }

    /** Also updates when the true class leads by no more than {@code margin}. */
    public Options withMargin(double margin) {
        return with(Option.MARGIN, Double.toString(margin));
    }

    /** After each epoch, divides weights and bias by {@code 1 + strength * rate * rows}. */
    public Options withL2(double strength) {
        return with(Option.L2, Double.toString(strength));
    }

    /** After each epoch, moves each weight {@code strength * rate * rows} towards zero, and stops there. */
    public Options withL1(double strength) {
        return with(Option.L1, Double.toString(strength));
    }

    /** Weighs each row by {@code rows / (classes * rows of its class)}. */
    public Options withBalancedClasses(boolean balanced) {
        return with(Option.CLASS_WEIGHT, balanced ? "balanced" : "none");
    }

    /** Holds out a share of each class, stops after five epochs without gain on it, and keeps the best epoch. */
    public Options withValidation(double fraction) {
        return with(Option.VALIDATION, Double.toString(fraction));
    }

    /** Trains in the dual form, with a kernel. */
    public Options withKernel(KernelType kernel) {
        return with(Option.KERNEL, kernel.name());
    }

    /** Sets the scale of the poly and rbf kernels; by default it is taken from the data. */
    public Options withGamma(double gamma) {
        return with(Option.GAMMA, Double.toString(gamma));
    }

    /** Sets the degree of the poly kernel; the default is 3. */
    public Options withDegree(int degree) {
        return with(Option.DEGREE, Integer.toString(degree));
    }

    /** Sets the constant of the poly kernel; the default is 1. */
    public Options withCoef0(double coef0) {
        return with(Option.COEF0, Double.toString(coef0));
    }

    /** Trains parts of the rows side by side, and averages them after each epoch (McDonald, Hall and Mann, 2010). */
    public Options withShards(int shards) {
        return with(Option.SHARDS, Integer.toString(shards));
    }

    /** Sets the most threads, by default one per core. Never changes a result. */
    public Options withThreads(int threads) {
        return with(Option.THREADS, Integer.toString(threads));
    }

    /** Picks the inner loops. Never changes a result. */
    public Options withBackend(Backend backend) {
        return with(Option.BACKEND, backend.name());
    }

    /** Picks the layout of the rows. Never changes a result. */
    public Options withLayout(Layout layout) {
        return with(Option.LAYOUT, layout.name());
    }

    /** Returns an option's value as text. */
    public String get(Option option) {
        return given.getOrDefault(option, option.fallback());
    }

    /** Returns, by key, every option that has a bearing on the model. */
    public Map<String, String> toMap() {
        Map<String, String> map = new LinkedHashMap<>();
        for (Option option : Option.values()) {
            if (option.changesResult() && suitsKernel(option)) {
                map.put(option.key(), get(option));
            }
        }
        return map;
    }

    /**
     * Checks that the options go together, and that this JVM has the backend.
     *
     * @throws OptionException if not
     */
    public void check() {
        for (Option option : given.keySet()) {
            if (!suitsKernel(option)) {
                throw new OptionException(
                        "--" + option.key() + " needs --kernel poly" + (option == Option.GAMMA ? " or rbf" : ""));
            }
        }
        if (rule() == Rule.BATCH) {
            refuse("--rule batch", Option.SHARDS, Option.MARGIN, Option.KERNEL);
        }
        if (kernel() != KernelType.NONE) {
            refuse("--kernel", Option.SHARDS, Option.L1, Option.L2, Option.INIT);
        }
        if (backend() == Backend.VECTOR && Backend.vectorObstacle().isPresent()) {
            throw new OptionException("--backend vector is unavailable: "
                    + Backend.vectorObstacle().orElseThrow());
        }
    }

    /** Throws if any of {@code options} differs from its default. */
    void refuse(String context, Option... options) {
        for (Option option : options) {
            if (isOn(option)) {
                throw new OptionException(context + " does not support --" + option.key() + " " + get(option));
            }
        }
    }

    private boolean suitsKernel(Option option) {
        return switch (option) {
            case GAMMA -> kernel() == KernelType.POLY || kernel() == KernelType.RBF;
            case DEGREE, COEF0 -> kernel() == KernelType.POLY;
            default -> true;
        };
    }

    /** Returns whether an option differs from its default. */
    public boolean isOn(Option option) {
        return !get(option).equals(option.fallback());
    }

    double number(Option option) {
        return Double.parseDouble(get(option));
    }

    private <E extends Enum<E>> E choice(Class<E> type, Option option) {
        return Enum.valueOf(type, get(option).toUpperCase(Locale.ROOT));
    }

    Rule rule() {
        return choice(Rule.class, Option.RULE);
    }

    KernelType kernel() {
        return choice(KernelType.class, Option.KERNEL);
    }

    Backend backend() {
        return choice(Backend.class, Option.BACKEND);
    }

    Layout layout() {
        return choice(Layout.class, Option.LAYOUT);
    }

    /** Returns whether {@code planes} planes compete for each row, and are not independent two-class perceptrons. */
    boolean isJoint(int planes) {
        return planes > 1 && choice(Multiclass.class, Option.MULTICLASS) == Multiclass.JOINT;
    }

    boolean shuffles() {
        return Boolean.parseBoolean(get(Option.SHUFFLE));
    }

    long seed() {
        return Long.parseLong(get(Option.SEED));
    }

    int threads() {
        return isOn(Option.THREADS)
                ? (int) number(Option.THREADS)
                : Runtime.getRuntime().availableProcessors();
    }

    int epochs(int rows) {
        if (isOn(Option.EPOCHS)) {
            return (int) number(Option.EPOCHS);
        }
        return Math.max(rule() == Rule.BATCH ? 100 : 10, Math.min(1000, 100_000 / rows));
    }

    List<String> positive() {
        return isOn(Option.POSITIVE) ? Option.splitLabels(get(Option.POSITIVE)) : List.of();
    }

    /** Returns the one divisor of all columns, which is 1 unless a number was given. */
    double divisor() {
        return isOn(Option.SCALE) && !get(Option.SCALE).equals("none") ? number(Option.SCALE) : 1;
    }

    /** Returns how far the bias moves in an update. With this, whole numbers stay whole under a divisor. */
    double biasStep() {
        return divisor() * divisor();
    }

    /** Returns what a score of 1 in training stands for: the rate and one divisor stay out of the updates. */
    double unit() {
        return number(Option.RATE) / (kernel() == KernelType.POLY || kernel() == KernelType.RBF ? 1 : biasStep());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Options options && values().equals(options.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    private List<String> values() {
        return Arrays.stream(Option.values()).map(this::get).toList();
    }

    /** Returns the options that differ from the defaults, as command-line words. */
    @Override
    public String toString() {
        StringBuilder words = new StringBuilder();
        for (Option option : Option.values()) {
            if (isOn(option)) {
                words.append(option == Option.SHUFFLE ? " --no-shuffle" : " --" + option.key() + " " + get(option));
            }
        }
        return words.toString().strip();
    }
}
