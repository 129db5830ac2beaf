package dev.perceptron.learn;

import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;

/** The training options, with the names that the command line, tuning grids and model files use for them. */
public enum Option {
    /** See {@link Options#withRule}. */
    RULE(Setting.RULE),
    /** See {@link Options#withMulticlass}. */
    MULTICLASS(Setting.MULTICLASS),
    /** See {@link Options#withEpochs}. */
    EPOCHS(Setting.EPOCHS),
    /** See {@link Options#withRate}. */
    RATE(Setting.RATE),
    /** See {@link Options#withRandomStart}. */
    INIT(Setting.INIT),
    /** See {@link Options#withShuffle}. */
    SHUFFLE(Setting.SHUFFLE),
    /** See {@link Options#withSeed}. */
    SEED(Setting.SEED),
    /** See {@link Options#withScale}. */
    SCALE(Setting.SCALE),
    /** See {@link Options#withPositive}. */
    POSITIVE(Setting.POSITIVE),
    /** See {@link Options#withMargin}. */
    MARGIN(Setting.MARGIN),
    /** See {@link Options#withL2}. */
    L2(Setting.L2),
    /** See {@link Options#withL1}. */
    L1(Setting.L1),
    /** See {@link Options#withBalancedClasses}. */
    CLASS_WEIGHT(Setting.CLASS_WEIGHT),
    /** See {@link Options#withValidation}. */
    VALIDATION(Setting.VALIDATION),
    /** See {@link Options#withKernel}. */
    KERNEL(Setting.KERNEL),
    /** See {@link Options#withGamma}. */
    GAMMA(Setting.GAMMA),
    /** See {@link Options#withDegree}. */
    DEGREE(Setting.DEGREE),
    /** See {@link Options#withCoef0}. */
    COEF0(Setting.COEF0),
    /** See {@link Options#withShards}. */
    SHARDS(Setting.SHARDS),
    /** See {@link Options#withThreads}. */
    THREADS(Setting.THREADS),
    /** See {@link Options#withBackend}. */
    BACKEND(Setting.BACKEND),
    /** See {@link Options#withLayout}. */
    LAYOUT(Setting.LAYOUT);

    @SuppressWarnings("ImmutableEnumChecker") // a setting's default is immutable
    final Setting<?> setting;

    Option(Setting<?> setting) {
        this.setting = setting;
    }

    /**
     * Returns the option with the given {@link #key}.
     *
     * @throws OptionException if there is none
     */
    public static Option named(String key) {
        return values()[Setting.ALL.indexOf(Setting.named(key))];
    }

    /** Returns the name, as in {@code class-weight}. */
    public String key() {
        return setting.key;
    }

    /** Returns the syntax of the option's value, for help texts. */
    public String argument() {
        return setting.argument;
    }

    /** Returns the default value, as text. */
    public String fallback() {
        return Settings.DEFAULTS.text(setting);
    }

    /** Returns a one-line description of the option. */
    public String help() {
        return setting.help;
    }

    /**
     * Returns whether the option can change the trained model. Threads, backend and layout affect only speed and
     * memory.
     */
    public boolean changesResult() {
        return Setting.OF_MODEL.contains(setting);
    }
}
