package dev.perceptron.learn;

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
    EPOCHS(
            "N",
            "auto",
            "the most epochs; auto is 100,000 / rows, within 10 (batch: 100; shards: a few more) and 1,000"),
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
    MARGIN(
            "M",
            "auto",
            "also update when the true class leads by no more than M; auto comes from the rows for a linear averaged model, and is else 0"),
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
}
