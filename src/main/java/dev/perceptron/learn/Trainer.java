package dev.perceptron.learn;

import dev.perceptron.data.Data;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns data into a model. Immutable: the same data and options give the same model, bit for bit, on every call,
 * backend, layout, number of threads and JDK.
 *
 * <p>If the calling thread is interrupted, training ends with a {@link java.util.concurrent.CancellationException}, and
 * the thread's flag stays set. No thread outlives the call.
 */
public final class Trainer {
    /** Options that give a model's weights their meaning, and so cannot change when it goes on training. */
    private static final Option[] FIXED = {
        Option.RULE, Option.MULTICLASS, Option.RATE, Option.INIT, Option.SCALE, Option.POSITIVE, Option.KERNEL
    };

    final Options options;
    final @Nullable LinearModel start;
    final Consumer<Epoch> listener;
    final @Nullable Consumer<Update> tracer;

    /** Trains with the default options. */
    public Trainer() {
        this(Options.defaults());
    }

    /**
     * Trains with the given options.
     *
     * @throws OptionException if they do not go together
     */
    public Trainer(Options options) {
        this(options, null, epoch -> {}, null);
        options.check();
    }

    private Trainer(
            Options options, @Nullable LinearModel start, Consumer<Epoch> listener, @Nullable Consumer<Update> tracer) {
        this.options = options;
        this.start = start;
        this.listener = listener;
        this.tracer = tracer;
    }

    /**
     * Returns a trainer that goes on from a model, with its columns and scaling; new classes join it. Start this
     * trainer's options from {@code model.options()}.
     *
     * @throws OptionException for a kernel model, or if rule, multiclass, rate, init, scale or positive differ
     */
    public Trainer from(Model model) {
        if (!(model instanceof LinearModel linear)) {
            throw new OptionException("--from continues linear models, and this one has a kernel");
        }
        for (Option option : FIXED) {
            if (!options.get(option).equals(model.options().get(option))) {
                throw new OptionException("--" + option.key() + " cannot change when a model goes on training; it is '"
                        + model.options().get(option) + "' in the model");
            }
        }
        return new Trainer(options, linear, listener, tracer);
    }

    /** Returns a trainer that calls {@code listener} on the training thread after each epoch. */
    public Trainer onEpoch(Consumer<Epoch> listener) {
        return new Trainer(options, start, listener, tracer);
    }

    /**
     * Returns a trainer that calls {@code tracer} after each update. It copies the model each time, so it is for small
     * data.
     *
     * @throws OptionException for the batch rule and for shards, whose updates do not come one after the other
     */
    public Trainer onUpdate(Consumer<Update> tracer) {
        options.refuse("--trace", Option.SHARDS);
        if (options.rule() == Rule.BATCH) {
            throw new OptionException("the batch rule makes one update per epoch; listen to the epochs");
        }
        return new Trainer(options, start, listener, tracer);
    }

    /**
     * Checks that this trainer can train on {@link SpooledData}, before the time is spent to read it.
     *
     * @throws OptionException if it needs the rows in memory
     */
    public void checkStreaming() {
        options.refuse("--stream", Option.KERNEL, Option.VALIDATION);
        if (tracer != null) {
            throw new OptionException("--stream does not support --trace");
        }
    }

    /**
     * Trains a model.
     *
     * @throws IllegalArgumentException if the data cannot be learned from: no labels, one class, other columns
     */
    public Model train(Data data) {
        return run(data).model();
    }

    /** Trains a model as {@link #train} does, and reports on the run. */
    public Training run(Data data) {
        if (data.size() == 0 || data.labelNames().isEmpty()) {
            throw new IllegalArgumentException("training needs rows with labels");
        }
        if (data instanceof Dataset dataset) {
            return new TrainingRun(this, data).inMemory(dataset, usable(dataset), null);
        }
        checkStreaming();
        return new TrainingRun(this, data).streamed((SpooledData) data);
    }

    /** Returns the rows that have a label and a weight. */
    static int[] usable(Dataset data) {
        int[] rows = new int[data.size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            if (data.labelCode(row) >= 0 && data.weight(row) > 0) {
                rows[count++] = row;
            }
        }
        if (count == 0) {
            throw new IllegalArgumentException("training needs rows with a label and a weight above 0");
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }
}
