package dev.perceptron.internal.train;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Scale;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.learn.KernelType;
import dev.perceptron.learn.Multiclass;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Rule;
import dev.perceptron.simd.Backend;
import java.io.Serializable;
import java.util.List;

/**
 * The training options, typed and checked; what is inside {@code Options}. Where {@code epochs}, {@code gamma} or {@code
 * threads} is 0, or {@code margin} is negative, it is chosen automatically.
 */
public record Settings(
        Rule rule,
        Multiclass multiclass,
        int epochs,
        double rate,
        boolean randomStart,
        boolean shuffle,
        long seed,
        Scale scale,
        List<String> positive,
        double margin,
        double l2,
        double l1,
        boolean balanced,
        double validation,
        KernelType kernel,
        double gamma,
        int degree,
        double coef0,
        int shards,
        int threads,
        Backend backend,
        Layout layout)
        implements Serializable {
    /** The most shards, which are a cluster's partitions. */
    private static final int MOST_SHARDS = 1_000_000;

    public static final Settings DEFAULTS = new Settings(
            Rule.AVERAGED,
            Multiclass.JOINT,
            0,
            1,
            false,
            true,
            1,
            Scale.AUTO,
            List.of(),
            -1,
            0,
            0,
            false,
            0,
            KernelType.NONE,
            0,
            3,
            1,
            1,
            0,
            Backend.AUTO,
            Layout.AUTO);

    /** Sets one option from its text. */
    public Settings with(Option option, String value) {
        OptionText text = new OptionText(option, value.strip());
        return new Settings(
                option == Option.RULE ? text.choice(Rule.values()) : rule,
                option == Option.MULTICLASS ? text.choice(Multiclass.values()) : multiclass,
                option == Option.EPOCHS ? text.count(1_000_000) : epochs,
                option == Option.RATE ? text.number(1e-30) : rate,
                option == Option.INIT ? text.is("random") : randomStart,
                option == Option.SHUFFLE ? text.is("true") : shuffle,
                option == Option.SEED ? text.whole() : seed,
                option == Option.SCALE ? text.scale() : scale,
                option == Option.POSITIVE ? text.labels() : positive,
                option == Option.MARGIN ? (text.isAuto() ? -1 : text.number(0)) : margin,
                option == Option.L2 ? text.number(0) : l2,
                option == Option.L1 ? text.number(0) : l1,
                option == Option.CLASS_WEIGHT ? text.is("balanced") : balanced,
                option == Option.VALIDATION ? text.fraction() : validation,
                option == Option.KERNEL ? text.choice(KernelType.values()) : kernel,
                option == Option.GAMMA ? text.number(1e-30) : gamma,
                option == Option.DEGREE ? text.count(20) : degree,
                option == Option.COEF0 ? text.number(0) : coef0,
                option == Option.SHARDS ? text.count(MOST_SHARDS) : shards,
                option == Option.THREADS ? text.count(1024) : threads,
                option == Option.BACKEND ? text.choice(Backend.values()) : backend,
                option == Option.LAYOUT ? text.choice(Layout.values()) : layout);
    }

    /** Returns an option's value in its one spelling. */
    public String text(Option option) {
        return switch (option) {
            case RULE -> OptionText.of(rule);
            case MULTICLASS -> OptionText.of(multiclass);
            case EPOCHS -> epochs == 0 ? "auto" : Integer.toString(epochs);
            case RATE -> OptionText.of(rate);
            case INIT -> randomStart ? "random" : "zero";
            case SHUFFLE -> Boolean.toString(shuffle);
            case SEED -> Long.toString(seed);
            case SCALE -> scale.isAuto() ? "auto" : scale.number() == 0 ? "none" : OptionText.of(scale.number());
            case POSITIVE -> OptionText.of(positive);
            case MARGIN -> margin < 0 ? "auto" : OptionText.of(margin);
            case L2 -> OptionText.of(l2);
            case L1 -> OptionText.of(l1);
            case CLASS_WEIGHT -> balanced ? "balanced" : "none";
            case VALIDATION -> OptionText.of(validation);
            case KERNEL -> OptionText.of(kernel);
            case GAMMA -> gamma == 0 ? "auto" : OptionText.of(gamma);
            case DEGREE -> Integer.toString(degree);
            case COEF0 -> OptionText.of(coef0);
            case SHARDS -> Integer.toString(shards);
            case THREADS -> threads == 0 ? "auto" : Integer.toString(threads);
            case BACKEND -> OptionText.of(backend);
            case LAYOUT -> OptionText.of(layout);
        };
    }

    /** Returns whether an option differs from its default. */
    public boolean isOn(Option option) {
        return !text(option).equals(option.fallback());
    }

    /** Returns whether an option means anything under the chosen kernel. */
    public boolean applies(Option option) {
        return switch (option) {
            case GAMMA -> isCurved();
            case DEGREE, COEF0 -> kernel == KernelType.POLY;
            default -> true;
        };
    }

    /** Checks that the options go together, and that this JVM has the backend. */
    public void check() {
        for (Option option : Option.values()) {
            if (!applies(option) && isOn(option)) {
                throw new OptionException(
                        "`" + option.key() + "` needs `kernel poly`" + (option == Option.GAMMA ? " or rbf" : ""));
            }
        }
        if (rule == Rule.BATCH) {
            refuse("`rule batch`", Option.SHARDS, Option.KERNEL);
        }
        if (rule == Rule.BATCH && margin > 0) {
            refuse("`rule batch`", Option.MARGIN);
        }
        if (kernel != KernelType.NONE) {
            refuse("`kernel`", Option.SHARDS, Option.L1, Option.L2, Option.INIT);
        }
        if (backend == Backend.VECTOR && Backend.vectorObstacle().isPresent()) {
            throw new OptionException("`backend vector` is unavailable: "
                    + Backend.vectorObstacle().orElseThrow());
        }
    }

    /** Throws if any of {@code options} differs from its default. */
    public void refuse(String context, Option... options) {
        for (Option option : options) {
            if (isOn(option)) {
                throw new OptionException(context + " does not support `" + option.key() + " " + text(option) + "`");
            }
        }
    }

    /** Returns whether the margin is to come from the rows. */
    public boolean learnsMargin() {
        return margin < 0 && rule == Rule.AVERAGED && kernel == KernelType.NONE;
    }

    /** Returns whether a kernel lets the boundary curve. */
    public boolean isCurved() {
        return kernel == KernelType.POLY || kernel == KernelType.RBF;
    }

    /** Returns whether {@code planes} planes compete for each row, and are not independent two-class perceptrons. */
    public boolean isJoint(int planes) {
        return planes > 1 && multiclass == Multiclass.JOINT;
    }

    public int threadLimit() {
        return threads > 0 ? threads : Workers.cores();
    }

    /** Averaging slows learning, so each doubling of the shards gets two more epochs. */
    public int epochLimit(int rows) {
        int least = rule == Rule.BATCH ? 100 : 10 + 2 * (31 - Integer.numberOfLeadingZeros(shards));
        return epochs > 0 ? epochs : Math.max(least, Math.min(1000, 100_000 / rows));
    }
}
