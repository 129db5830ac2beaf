package dev.perceptron.internal.model;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.learn.KernelType;
import dev.perceptron.learn.Multiclass;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Rule;
import dev.perceptron.simd.Backend;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An immutable value for each {@link Setting}. The public {@code Options} wraps it.
 *
 * @param values in the order of {@link Setting#ALL}
 */
public record Settings(List<?> values) implements Serializable {
    public static final Settings DEFAULTS =
            new Settings(Setting.ALL.stream().map(setting -> setting.fallback).toList());

    @SuppressWarnings("unchecked")
    public <T> T get(Setting<T> setting) {
        return (T) values.get(setting.index);
    }

    /** Sets a value, or throws {@link OptionException} if it is out of range. */
    public <T> Settings with(Setting<T> setting, T value) {
        return set(setting, setting.checked(value, value));
    }

    /** Sets a value from its text. */
    public Settings parse(Setting<?> setting, String text) {
        return set(setting, setting.parse(text.strip()));
    }

    private Settings set(Setting<?> setting, Object value) {
        List<Object> changed = new ArrayList<>(values);
        changed.set(setting.index, value);
        return new Settings(List.copyOf(changed));
    }

    /** Returns the text of each setting that affects the model, by key. A model file lists exactly these. */
    public Map<String, String> toMap() {
        Map<String, String> map = new LinkedHashMap<>();
        for (Setting<?> setting : Setting.OF_MODEL) {
            if (applies(setting)) {
                map.put(setting.key, text(setting));
            }
        }
        return map;
    }

    public <T> String text(Setting<T> setting) {
        return setting.print(get(setting));
    }

    /** Returns whether a setting differs from its default. */
    public boolean isOn(Setting<?> setting) {
        return !get(setting).equals(setting.fallback);
    }

    /** Returns whether a setting has any effect with the chosen kernel. */
    private boolean applies(Setting<?> setting) {
        if (setting.equals(Setting.DEGREE) || setting.equals(Setting.COEF0)) {
            return get(Setting.KERNEL) == KernelType.POLY;
        }
        return !setting.equals(Setting.GAMMA) || hasNonlinearKernel();
    }

    /** Checks that the settings are compatible, and that this JVM supports the backend. */
    public void check() {
        for (Setting<?> setting : Setting.ALL) {
            if (!applies(setting) && isOn(setting)) {
                throw new OptionException(
                        "`" + setting.key + "` needs `kernel poly`" + (setting.equals(Setting.GAMMA) ? " or rbf" : ""));
            }
        }
        if (isBatch()) {
            refuse("`rule batch`", Setting.SHARDS, Setting.KERNEL);
            if (get(Setting.MARGIN) > 0) {
                refuse("`rule batch`", Setting.MARGIN);
            }
        }
        if (isOn(Setting.KERNEL)) {
            refuse("`kernel`", Setting.SHARDS, Setting.L1, Setting.L2, Setting.INIT);
        }
        if (get(Setting.BACKEND) == Backend.VECTOR && Backend.vectorObstacle().isPresent()) {
            throw new OptionException("`backend vector` is unavailable: "
                    + Backend.vectorObstacle().orElseThrow());
        }
    }

    /** Throws if any of {@code settings} differs from its default. */
    public void refuse(String context, Setting<?>... settings) {
        for (Setting<?> setting : settings) {
            if (isOn(setting)) {
                throw new OptionException(context + " does not support `" + setting.key + " " + text(setting) + "`");
            }
        }
    }

    public boolean isBatch() {
        return get(Setting.RULE) == Rule.BATCH;
    }

    public boolean isAveraged() {
        return get(Setting.RULE) == Rule.AVERAGED;
    }

    /** Returns whether the margin is automatic, that is, computed from the training rows. */
    public boolean hasAutoMargin() {
        return !isOn(Setting.MARGIN) && isAveraged() && !isOn(Setting.KERNEL);
    }

    /** Returns whether the kernel is non-linear. */
    public boolean hasNonlinearKernel() {
        return get(Setting.KERNEL) == KernelType.POLY || get(Setting.KERNEL) == KernelType.RBF;
    }

    /** Returns whether the planes compete for each row, rather than being independent two-class perceptrons. */
    public boolean isJoint(int planes) {
        return planes > 1 && get(Setting.MULTICLASS) == Multiclass.JOINT;
    }

    /** Returns the threads, routines and layout that these settings ask for. The caller must close it. */
    public Execution execution() {
        Workers workers = new Workers(isOn(Setting.THREADS) ? get(Setting.THREADS) : Workers.cores());
        return new Execution(workers, new Routines(get(Setting.BACKEND)), get(Setting.LAYOUT));
    }

    /**
     * Returns the {@code epochs} setting, or by default {@code 100,000 / rows}, kept between 10 (100 for the batch
     * rule) and 1,000. Averaging over shards slows learning, so each doubling of the shards adds 2 to the minimum.
     */
    public int epochLimit(int rows) {
        int min = isBatch() ? 100 : 10 + 2 * (31 - Integer.numberOfLeadingZeros(get(Setting.SHARDS)));
        return isOn(Setting.EPOCHS) ? get(Setting.EPOCHS) : Math.max(min, Math.min(1000, 100_000 / rows));
    }

    /**
     * Returns the epoch limit for a model that has seen {@code seenRows} rows in all. The averaged rule takes its
     * default from that total, since a small batch would otherwise get enough epochs to dominate the mean.
     */
    public int epochLimit(int rows, long seenRows) {
        return epochLimit(isAveraged() ? (int) Math.min(Integer.MAX_VALUE, Math.max(rows, seenRows)) : rows);
    }
}
