package dev.perceptron.learn;

import static dev.perceptron.internal.vector.Routine.ABS_DOT;
import static dev.perceptron.internal.vector.Routine.ADD_SCALED;
import static dev.perceptron.internal.vector.Routine.ADD_SCALED_DOUBLE;
import static dev.perceptron.internal.vector.Routine.AXPY_DOUBLE;
import static dev.perceptron.internal.vector.Routine.AXPY_PACKED;
import static dev.perceptron.internal.vector.Routine.GAUSSIAN;
import static dev.perceptron.internal.vector.Routine.GROUP_DOTS;
import static dev.perceptron.internal.vector.Routine.ROW_DOTS;
import static dev.perceptron.internal.vector.Routine.SKIP_FLOATS;
import static dev.perceptron.internal.vector.Routine.SKIP_PACKED;
import static dev.perceptron.internal.vector.Routine.SUMMARISE;
import static dev.perceptron.internal.vector.Routine.TILE_DOTS;
import static dev.perceptron.internal.vector.Routine.UNPACK;

import dev.perceptron.data.Data;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.train.Calibrator;
import dev.perceptron.internal.train.Fit;
import dev.perceptron.internal.train.Observer;
import dev.perceptron.internal.train.Resumption;
import dev.perceptron.internal.train.epochs.LabelCounts;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns data into a model. Immutable: the same data and options give the same model, bit for bit, on every call,
 * backend, layout, number of threads and JDK.
 *
 * <p>If the calling thread is interrupted, training ends with a {@link java.util.concurrent.CancellationException}, and
 * the thread's flag stays set. No work on the data outlives the call. Idle daemon threads end after a second, and one may be getting
 * vector loops compiled; they hold no data.
 */
public final class Trainer {
    /** Options that give a model's weights their meaning, and so cannot change when it goes on training. */
    private static final Option[] FIXED = {
        Option.RULE, Option.MULTICLASS, Option.RATE, Option.INIT, Option.SCALE, Option.POSITIVE, Option.KERNEL
    };

    private final Options options;
    private final boolean calibrates;
    private final @Nullable Threshold threshold;
    private final @Nullable LinearModel start;
    private final Observer observer;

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
        this(options, null, Observer.NONE, false, null);
        options.check();
    }

    private Trainer(
            Options options,
            @Nullable LinearModel start,
            Observer observer,
            boolean calibrates,
            @Nullable Threshold threshold) {
        this.threshold = threshold;
        this.options = options;
        this.start = start;
        this.observer = observer;
        this.calibrates = calibrates;
    }

    /**
     * Returns a trainer that goes on from a model, with its columns. New classes, text values, terms and indices join it, its scale counts the new rows too, and its mean starts anew if they have drifted. Start this trainer's options from {@code model.options()}.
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
        return new Trainer(options, linear, observer, calibrates, threshold);
    }

    /**
     * Returns a trainer that also learns probabilities, by cross-validation on the rows. A calibrated model that goes on training needs no such call: it is calibrated again if there are enough rows in memory, and else keeps its calibration.
     */
    public Trainer calibrating() {
        return new Trainer(options, start, observer, true, threshold);
    }

    /**
     * Returns a trainer whose models have a threshold, as {@link Model#withThreshold(String, double)} sets it, and so are calibrated. A class that the data lacks is refused before the first epoch.
     *
     * @param name the class, or null for the second of two
     */
    public Trainer withThreshold(@Nullable String name, double least) {
        return new Trainer(options, start, observer, calibrates, new Threshold(name, least));
    }

    private boolean mustCalibrate() {
        return (calibrates || threshold != null)
                && (start == null || start.calibration().isEmpty());
    }

    /** Returns a trainer that tells {@code listener}, one call at a time from any thread, what share of a kernel's epoch is done. */
    public Trainer onProgress(DoubleConsumer listener) {
        Object lock = new Object();
        DoubleConsumer oneAtATime = share -> {
            synchronized (lock) {
                listener.accept(share);
            }
        };
        return new Trainer(
                options, start, new Observer(observer.epochs(), observer.updates(), oneAtATime), calibrates, threshold);
    }

    /**
     * Returns a trainer that calls {@code listener} on the training thread after each epoch. Where a small set is also tried without a margin,
     * the run that is kept is repeated for the listeners, who hear no other.
     */
    public Trainer onEpoch(Consumer<Epoch> listener) {
        Observer.EpochListener epochs = (number, limit, mistakes, heldOut, accuracy, model) ->
                listener.accept(new Epoch(number, limit, mistakes, heldOut, accuracy, () -> Model.of(model.get())));
        return new Trainer(
                options, start, new Observer(epochs, observer.updates(), observer.progress()), calibrates, threshold);
    }

    /**
     * Returns a trainer that calls {@code tracer} after each update. It copies the model each time, so it is for small
     * data.
     *
     * @throws OptionException for the batch rule and for shards, whose updates do not come one after the other
     */
    public Trainer onUpdate(Consumer<Update> tracer) {
        options.settings.refuse("tracing", Setting.SHARDS);
        if (options.settings.isBatch()) {
            throw new OptionException("the batch rule makes one update per epoch; listen to the epochs");
        }
        Observer.UpdateListener updates = (epoch, row, model) -> tracer.accept(new Update(epoch, row, Model.of(model)));
        return new Trainer(
                options, start, new Observer(observer.epochs(), updates, observer.progress()), calibrates, threshold);
    }

    /**
     * Starts to compile the vector loops that these options most often use on dense rows, and returns at once. Training does that by itself as it runs;
     * this lets it happen earlier, such as while a core is idle during loading.
     */
    public void warmUp() {
        Routines routines = new Routines(options.settings.get(Setting.BACKEND));
        if (options.isOn(Option.KERNEL)) {
            routines.warmUp(GROUP_DOTS, TILE_DOTS, GAUSSIAN, AXPY_DOUBLE);
        } else if (options.isOn(Option.POSITIVE) && !options.settings.isAveraged()) {
            routines.warmUp(SKIP_PACKED, AXPY_PACKED, SKIP_FLOATS, ADD_SCALED, ABS_DOT);
        } else {
            routines.warmUp(ROW_DOTS, UNPACK, ADD_SCALED, ADD_SCALED_DOUBLE, ABS_DOT, SUMMARISE);
        }
    }

    /**
     * Checks that this trainer can train on {@link SpooledData}, before the time is spent to read it.
     *
     * @throws OptionException if it needs the rows in memory
     */
    public void checkStreaming() {
        options.settings.refuse("training from disk", Setting.KERNEL, Setting.VALIDATION);
        if (observer.updates() != null || mustCalibrate()) {
            throw new OptionException(
                    "training from disk does not support " + (mustCalibrate() ? "`calibrate`" : "tracing"));
        }
    }

    /**
     * Trains a model.
     *
     * @throws IllegalArgumentException if the data cannot be learned from: no labels, one class, other columns
     */
    public Model train(Data data) {
        try (Execution execution = execution()) {
            return fit(data, execution, (model, result) -> model);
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
        options.settings.refuse("a cluster", Setting.KERNEL, Setting.VALIDATION, Setting.SHARDS);
        if (options.settings.isBatch()) {
            throw new OptionException("a cluster does not support `rule batch`");
        } else if (observer.updates() != null || mustCalibrate() || start != null) {
            throw new OptionException("a cluster does not support calibration, tracing, or going on from a model");
        }
        return Model.of(new Fit(options.settings, null, OptionalDouble.empty(), observer, Execution.on(1))
                .run(cluster)
                .model());
    }

    /** Trains a model as {@link #train} does, and reports on the run. */
    public Training run(Data data) {
        try (Execution execution = execution()) {
            return fit(
                    data,
                    execution,
                    (model, result) -> new Training(
                            model,
                            result.mistakes(),
                            result.set().counts().rows(),
                            result.correct().getAsInt(),
                            Optional.ofNullable(result.heldOut()).map(heldOut -> model.evaluate(heldOut, execution)),
                            result.path(),
                            result.hasRestarted(),
                            model.inside
                                    .spec()
                                    .classes()
                                    .largest(result.set().counts().rowsByLabel())));
        }
    }

    /** Traced updates must come one after the other, so they take one thread. */
    private Execution execution() {
        return (observer.updates() == null ? options.settings : options.settings.with(Setting.THREADS, 1)).execution();
    }

    private <R> R fit(Data data, Execution execution, BiFunction<Model, Fit.Result, R> report) {
        if (data.size() == 0 || data.labelNames().isEmpty()) {
            throw new IllegalArgumentException(
                    "training needs rows with labels; in a file, `label` names their column");
        } else if (data instanceof SpooledData) {
            checkStreaming();
        }
        Contents contents = (data instanceof Dataset ? Contents.IN_MEMORY : Contents.ON_DISK).unwrap(data);
        TrainedModel from = start == null ? null : Resumption.withColumnsOf(contents, start.inside);
        Fit fit = new Fit(options.settings, from, OptionalDouble.empty(), observer, execution);
        if (mustCalibrate() || (threshold != null && data instanceof Dataset)) {
            checkClasses(fit, LabelCounts.ofUsable(contents.examples()));
        }
        Fit.Result result = fit.run(contents);
        TrainedModel model = result.model();
        if (mustCalibrate()
                || (from != null
                        && from.calibration() != null
                        && Calibrator.suffices(contents, model.spec().classes()))) {
            model = Calibrator.calibrated(
                    model, fit, (from == null ? model : from).spec().matched(contents));
        } else {
            model = Calibrator.carried(model, from);
        }
        model = threshold == null ? model : threshold.setOn(model);
        return report.apply(Model.of(model), result.with(model));
    }

    /** Refuses, before the first epoch, a threshold for an unsuitable class, and a first calibration on rows that lack a class. */
    private void checkClasses(Fit fit, LabelCounts counts) {
        Classes classes = fit.classes(counts);
        if (threshold != null) {
            threshold.classAmong(classes, start == null ? classes.shares(counts.rowsByLabel()) : List.of());
        }
        if (mustCalibrate() && Arrays.stream(classes.rows(counts.rowsByLabel())).anyMatch(rows -> rows == 0)) {
            throw new IllegalArgumentException("`calibrate` needs rows of each of the model's classes");
        }
    }
}
