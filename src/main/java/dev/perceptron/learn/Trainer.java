package dev.perceptron.learn;

import dev.perceptron.data.Data;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import dev.perceptron.internal.fit.Calibrator;
import dev.perceptron.internal.fit.Fit;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.DiskExamples;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.train.LikelyLoops;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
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

    private final Options options;
    private final boolean calibrates;
    private final DoubleConsumer progress;
    private final @Nullable LinearModel start;
    private final Consumer<Epoch> listener;
    private final @Nullable Consumer<Update> tracer;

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
        this(options, null, epoch -> {}, null, false, share -> {});
        options.check();
        LikelyLoops.expectTraining(options.settings);
    }

    private Trainer(
            Options options,
            @Nullable LinearModel start,
            Consumer<Epoch> listener,
            @Nullable Consumer<Update> tracer,
            boolean calibrates,
            DoubleConsumer progress) {
        this.progress = progress;
        this.calibrates = calibrates;
        this.options = options;
        this.start = start;
        this.listener = listener;
        this.tracer = tracer;
    }

    /**
     * Returns a trainer that goes on from a model, with its columns; new classes join it, and a column whose scale
     * does not suit the new rows gets theirs. Start this trainer's options from {@code model.options()}.
     *
     * @throws OptionException for a kernel model, or if rule, multiclass, rate, init, scale or positive differ
     */
    public Trainer from(Model model) {
        if (!(model instanceof LinearModel linear)) {
            throw new OptionException("only a linear model can go on training, and this one has a kernel");
        }
        for (Option option : FIXED) {
            if (!options.get(option).equals(model.options().get(option))) {
                throw new OptionException("`" + option.key() + "` cannot change when a model goes on training; it is '"
                        + model.options().get(option) + "' in the model");
            }
        }
        return new Trainer(options, linear, listener, tracer, calibrates, progress);
    }

    /**
     * Returns a trainer that also learns probabilities, by cross-validation on the rows. A model that goes on training loses
     * its calibration, unless it gets a new one in this way.
     */
    public Trainer calibrating() {
        return new Trainer(options, start, listener, tracer, true, progress);
    }

    /** Returns a trainer that tells {@code listener}, one call at a time from any thread, what share of a kernel's epoch is done. */
    public Trainer onProgress(DoubleConsumer listener) {
        return new Trainer(options, start, this.listener, tracer, calibrates, listener);
    }

    /** Returns a trainer that calls {@code listener} on the training thread after each epoch. */
    public Trainer onEpoch(Consumer<Epoch> listener) {
        return new Trainer(options, start, listener, tracer, calibrates, progress);
    }

    /**
     * Returns a trainer that calls {@code tracer} after each update. It copies the model each time, so it is for small
     * data.
     *
     * @throws OptionException for the batch rule and for shards, whose updates do not come one after the other
     */
    public Trainer onUpdate(Consumer<Update> tracer) {
        options.settings.refuse("tracing", Option.SHARDS);
        if (options.settings.rule() == Rule.BATCH) {
            throw new OptionException("the batch rule makes one update per epoch; listen to the epochs");
        }
        return new Trainer(options, start, listener, tracer, calibrates, progress);
    }

    /**
     * Checks that this trainer can train on {@link SpooledData}, before the time is spent to read it.
     *
     * @throws OptionException if it needs the rows in memory
     */
    public void checkStreaming() {
        options.settings.refuse("training from disk", Option.KERNEL, Option.VALIDATION);
        if (tracer != null || calibrates) {
            throw new OptionException(
                    "training from disk does not support " + (calibrates ? "`calibrate`" : "tracing"));
        }
    }

    /**
     * Trains a model.
     *
     * @throws IllegalArgumentException if the data cannot be learned from: no labels, one class, other columns
     */
    public Model train(Data data) {
        try (Workers workers = new Workers(options.settings.threadLimit(), progress)) {
            return finished(fit(data, workers), data, workers);
        }
    }

    /**
     * Trains a linear model on shards that an engine keeps, as the option {@code shards} does on one machine. Unless
     * shuffling is off, shards that are sorted by class or far from equal in size are first dealt anew. Training may replace the
     * shards with scaled ones, so a cluster serves for one run.
     *
     * @throws OptionException for the batch rule, kernels, validation, calibration, tracing, or going on from a model
     * @throws IllegalArgumentException if the rows cannot be learned from: none, one class, different widths
     */
    public Model train(Cluster cluster) {
        options.settings.refuse("a cluster", Option.KERNEL, Option.VALIDATION, Option.SHARDS);
        if (options.settings.rule() == Rule.BATCH) {
            throw new OptionException("a cluster does not support `rule batch`");
        } else if (tracer != null || calibrates || start != null) {
            throw new OptionException("a cluster does not support calibration, tracing, or going on from a model");
        }
        try (Workers workers = new Workers(1)) {
            return Model.of(newFit(workers).run(cluster).model());
        }
    }

    private Model finished(Fit.Result result, Data data, Workers workers) {
        return Model.of(
                calibrates
                        ? Calibrator.calibrated(
                                result.model(),
                                start == null ? null : start.inside,
                                MemoryExamples.FRONT.unwrap(data),
                                workers)
                        : result.model());
    }

    /** Trains a model as {@link #train} does, and reports on the run. */
    public Training run(Data data) {
        try (Workers workers = new Workers(options.settings.threadLimit(), progress)) {
            Fit.Result result = fit(data, workers);
            Model model = finished(result, data, workers);
            Optional<Evaluation> validation = result.heldOut().length == 0
                    ? Optional.empty()
                    : Optional.of(model.evaluate(MemoryExamples.FRONT.unwrap(data), result.heldOut(), options));
            return new Training(
                    model, result.mistakes(), result.rows(), result.correct().getAsInt(), validation, result.path());
        }
    }

    private Fit.Result fit(Data data, Workers workers) {
        if (data.size() == 0 || data.labelNames().isEmpty()) {
            throw new IllegalArgumentException("training needs rows with labels");
        }
        Fit fit = newFit(workers);
        if (data instanceof Dataset) {
            return fit.run(MemoryExamples.FRONT.unwrap(data));
        }
        checkStreaming();
        return fit.run(DiskExamples.FRONT.unwrap(data));
    }

    private Fit newFit(Workers workers) {
        Consumer<Update> updates = tracer;
        return new Fit(
                options.settings,
                start == null ? null : start.inside,
                (number, limit, mistakes, heldOut, accuracy, model) -> listener.accept(
                        new Epoch(number, limit, mistakes, heldOut, accuracy, () -> Model.of(model.get()))),
                updates == null ? null : (epoch, row, model) -> updates.accept(new Update(epoch, row, Model.of(model))),
                workers);
    }
}
