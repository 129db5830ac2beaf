package dev.perceptron.learn;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Scale;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.simd.Backend;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How to train. Immutable: each {@code with} method returns a copy, or throws {@link OptionException} for a senseless
 * value.
 */
public final class Options {
    private static final Options DEFAULTS = new Options(Settings.DEFAULTS);

    final Settings settings;

    Options(Settings settings) {
        this.settings = settings;
    }

    /** Returns the defaults, which suit most data. */
    public static Options defaults() {
        return DEFAULTS;
    }

    /** Sets any option from text, as the command line spells it. */
    public Options with(Option option, String value) {
        return new Options(settings.parse(option.setting, value));
    }

    private <T> Options with(Setting<T> setting, T value) {
        return new Options(settings.with(setting, value));
    }

    /** Sets the learning rule; the default is {@link Rule#AVERAGED}. */
    public Options withRule(Rule rule) {
        return with(Setting.RULE, rule);
    }

    /** Sets how more than two classes are trained; the default is {@link Multiclass#JOINT}. */
    public Options withMulticlass(Multiclass multiclass) {
        return with(Setting.MULTICLASS, multiclass);
    }

    /** Sets the most epochs; the default is 100,000 / rows, within 10 (100 for the batch rule) and 1,000. */
    public Options withEpochs(int epochs) {
        return with(Setting.EPOCHS, epochs);
    }

    /** Sets the learning rate; the default is 1. From a zero start it only scales the weights. */
    public Options withRate(double rate) {
        return with(Setting.RATE, rate);
    }

    /** Starts from weights uniform in [-1, 1], drawn from the seed, and not from zero. */
    public Options withRandomStart(boolean random) {
        return with(Setting.INIT, random);
    }

    /** Sets whether each epoch visits the rows in a new order, as it does by default. */
    public Options withShuffle(boolean shuffle) {
        return with(Setting.SHUFFLE, shuffle);
    }

    /** Sets the seed of the row order, the random start and the splits; the default is 1. */
    public Options withSeed(long seed) {
        return with(Setting.SEED, seed);
    }

    /** Divides every column by one number, 1 for no scaling. By default each column is scaled from the data. */
    public Options withScale(double divisor) {
        return with(Setting.SCALE, new Scale(false, divisor));
    }

    /** Makes these labels class 1, and all others class -1. */
    public Options withPositive(String... labels) {
        return with(Setting.POSITIVE, List.of(labels));
    }

    /** Also updates when the true class leads by no more than {@code margin}. By default, a linear averaged model takes it from the rows. */
    public Options withMargin(double margin) {
        return with(Setting.MARGIN, margin);
    }

    /** After each epoch, divides weights and bias by {@code 1 + strength * rate * rows}. */
    public Options withL2(double strength) {
        return with(Setting.L2, strength);
    }

    /** After each epoch, moves each weight {@code strength * rate * rows} towards zero, and stops there. */
    public Options withL1(double strength) {
        return with(Setting.L1, strength);
    }

    /** Weighs each row by {@code rows / (classes * rows of its class)}. */
    public Options withBalancedClasses(boolean balanced) {
        return with(Setting.CLASS_WEIGHT, balanced);
    }

    /** Holds out a share of each class, stops after five epochs without gain on it, and keeps the best epoch. */
    public Options withValidation(double fraction) {
        return with(Setting.VALIDATION, fraction);
    }

    /** Trains in the dual form, with a kernel. */
    public Options withKernel(KernelType kernel) {
        return with(Setting.KERNEL, kernel);
    }

    /** Sets the scale of the poly and rbf kernels; by default it is taken from the data. */
    public Options withGamma(double gamma) {
        return with(Setting.GAMMA, gamma);
    }

    /** Sets the degree of the poly kernel; the default is 3. */
    public Options withDegree(int degree) {
        return with(Setting.DEGREE, degree);
    }

    /** Sets the constant of the poly kernel; the default is 1. */
    public Options withCoef0(double coef0) {
        return with(Setting.COEF0, coef0);
    }

    /** Trains parts of the rows side by side, and averages them after each epoch (McDonald, Hall and Mann, 2010). */
    public Options withShards(int shards) {
        return with(Setting.SHARDS, shards);
    }

    /** Sets the most threads, by default one per core. Never changes a result. */
    public Options withThreads(int threads) {
        return with(Setting.THREADS, threads);
    }

    /** Picks the inner loops. Never changes a result. */
    public Options withBackend(Backend backend) {
        return with(Setting.BACKEND, backend);
    }

    /** Picks the layout of the rows. Never changes a result. */
    public Options withLayout(Layout layout) {
        return with(Setting.LAYOUT, layout);
    }

    /** Returns an option's value as text. */
    public String get(Option option) {
        return settings.text(option.setting);
    }

    /** Returns, by key, every option that has a bearing on the model. */
    public Map<String, String> toMap() {
        Map<String, String> map = new LinkedHashMap<>();
        for (Option option : Option.values()) {
            if (option.changesResult() && settings.applies(option.setting)) {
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
        settings.check();
    }

    /** Returns whether an option differs from its default. */
    public boolean isOn(Option option) {
        return settings.isOn(option.setting);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Options options && settings.equals(options.settings);
    }

    @Override
    public int hashCode() {
        return settings.hashCode();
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
