package dev.perceptron.learn;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Scale;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.simd.Backend;
import java.util.List;
import java.util.Map;

/**
 * The options for training. Immutable: each {@code with} method returns a changed copy, or throws
 * {@link OptionException} for an invalid value. Conflicts between options are found by {@link #check}.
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

    /** Sets any option from text, in the command line's syntax. */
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

    /**
     * Sets the maximum number of epochs. The default is 100,000 / rows, but at most 1,000 and at least 10. That minimum
     * is 100 for the batch rule, and rises by 2 with each doubling of the shards.
     */
    public Options withEpochs(int epochs) {
        return with(Setting.EPOCHS, epochs);
    }

    /**
     * Sets the learning rate; the default is 1. If the weights start at zero, it only scales them, unless a penalty or
     * a fixed margin is set.
     */
    public Options withRate(double rate) {
        return with(Setting.RATE, rate);
    }

    /** Sets whether the initial weights are drawn uniformly from [-1, 1], using the seed. By default they are zero. */
    public Options withRandomStart(boolean random) {
        return with(Setting.INIT, random);
    }

    /** Sets whether each epoch visits the rows in a new order, as it does by default. */
    public Options withShuffle(boolean shuffle) {
        return with(Setting.SHUFFLE, shuffle);
    }

    /**
     * Sets the seed for shuffling, random initial weights, and validation and cross-validation splits; the default is
     * 1.
     */
    public Options withSeed(long seed) {
        return with(Setting.SEED, seed);
    }

    /**
     * Divides every column by the same number; 1 turns scaling off. By default, each column's scale is derived from the
     * data.
     */
    public Options withScale(double divisor) {
        return with(Setting.SCALE, new Scale(false, divisor));
    }

    /** Makes the problem binary: these labels become class 1, and all others class -1. */
    public Options withPositive(String... labels) {
        return with(Setting.POSITIVE, List.of(labels));
    }

    /**
     * Sets the margin: a row also causes an update if its true class leads by no more than this. The default for a
     * linear averaged model is {@code 3 * rate * mean(‖x‖²) / shards} over the scaled rows, and otherwise 0.
     */
    public Options withMargin(double margin) {
        return with(Setting.MARGIN, margin);
    }

    /**
     * Sets the L2 penalty. After each epoch, the weights and bias are divided by {@code 1 + strength * rate * rows}.
     */
    public Options withL2(double strength) {
        return with(Setting.L2, strength);
    }

    /**
     * Sets the L1 penalty. After each epoch, each weight moves towards zero by {@code strength * rate * rows}, but not
     * past it.
     */
    public Options withL1(double strength) {
        return with(Setting.L1, strength);
    }

    /**
     * Sets whether each row is weighted by {@code rows / (classes * rows of its class)}, so that all classes count
     * equally.
     */
    public Options withBalancedClasses(boolean balanced) {
        return with(Setting.CLASS_WEIGHT, balanced);
    }

    /**
     * Turns on early stopping. This fraction of each class is held out for validation. Training stops after five epochs
     * without a gain in validation accuracy, and returns the model of the best epoch.
     */
    public Options withValidation(double fraction) {
        return with(Setting.VALIDATION, fraction);
    }

    /** Sets the kernel. Any but the default, {@link KernelType#NONE}, trains in the dual form. */
    public Options withKernel(KernelType kernel) {
        return with(Setting.KERNEL, kernel);
    }

    /** Sets gamma for the poly and rbf kernels; by default it is derived from the data. */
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

    /**
     * Splits the rows into shards that train in parallel, and averages their weights after each epoch. This is
     * iterative parameter mixing (McDonald, Hall and Mann, 2010).
     */
    public Options withShards(int shards) {
        return with(Setting.SHARDS, shards);
    }

    /** Sets the maximum number of threads; the default is one per core. It never changes a result. */
    public Options withThreads(int threads) {
        return with(Setting.THREADS, threads);
    }

    /** Selects the scalar or the SIMD implementation of the inner loops. It never changes a result. */
    public Options withBackend(Backend backend) {
        return with(Setting.BACKEND, backend);
    }

    /** Selects how the rows are stored in memory. It never changes a result. */
    public Options withLayout(Layout layout) {
        return with(Setting.LAYOUT, layout);
    }

    /** Returns an option's value as text. */
    public String get(Option option) {
        return settings.text(option.setting);
    }

    /** Returns the value of every option that affects the model, by {@link Option#key}. */
    public Map<String, String> toMap() {
        return settings.toMap();
    }

    /**
     * Checks that the options do not conflict, and that the backend is available in this JVM.
     *
     * @throws OptionException if either check fails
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

    /** Returns the options that differ from the defaults, as command-line arguments. */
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
