package dev.perceptron.learn;

import static dev.perceptron.internal.vector.Routine.ABS_DOT;
import static dev.perceptron.internal.vector.Routine.ADD_SCALED;
import static dev.perceptron.internal.vector.Routine.ADD_SCALED_DOUBLE;
import static dev.perceptron.internal.vector.Routine.AXPY_DOUBLE;
import static dev.perceptron.internal.vector.Routine.AXPY_PACKED;
import static dev.perceptron.internal.vector.Routine.DOTS;
import static dev.perceptron.internal.vector.Routine.GAUSSIAN;
import static dev.perceptron.internal.vector.Routine.GROUP_DOTS;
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
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A trainer, which turns data into a {@link Model}. It is immutable and deterministic: the same data and options give
 * the same model, bit for bit, on every call, backend, layout, number of threads and JDK.
 *
 * <p>If the calling thread is interrupted, training ends with a {@link java.util.concurrent.CancellationException}, and
 * the thread's interrupt flag stays set. No thread works on the data after a call has returned. Daemon threads may
 * remain, but hold no data: idle workers end after a second, and one thread may still be warming up the SIMD loops for
 * the JIT compiler.
 */
public final class Trainer {
    /** The options that must not change when training is resumed, because the existing weights depend on them. */
    private static final Option[] FIXED_ON_RESUME = {
        Option.RULE, Option.MULTICLASS, Option.RATE, Option.INIT, Option.SCALE, Option.POSITIVE, Option.KERNEL
    };

    private final Options options;
    private final boolean calibrates;
    private final @Nullable Threshold threshold;
    private final @Nullable LinearModel start;
    private final Observer observer;

    /** Creates a trainer with the default options. */
    public Trainer() {
        this(Options.defaults());
    }

    /**
     * Creates a trainer with the given options.
     *
     * @throws OptionException if the options conflict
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
     * Returns a trainer that resumes training from a model. Derive this trainer's options from {@code model.options()}.
     *
     * <p>The model's columns are kept, and new classes, text values, terms and sparse indices are added. Automatic
     * scaling is updated with the new rows. If their distribution has drifted, the averaging of the weights restarts.
     *
     * @throws OptionException if the model has a kernel, or its rule, multiclass, rate, init, scale or positive option
     *     differs from this trainer's
     */
    public Trainer from(Model model) {
        if (!(model instanceof LinearModel linear)) {
            throw new OptionException("only a linear model can go on training, and this one has a kernel");
        }
        for (Option option : FIXED_ON_RESUME) {
            if (!options.get(option).equals(model.options().get(option))) {
                throw new OptionException("`" + option.key() + "` cannot change when a model goes on training; it is '"
                        + model.options().get(option) + "' in the model");
            }
        }
        return new Trainer(options, linear, observer, calibrates, threshold);
    }

    /**
     * Returns a trainer that also calibrates its models, so that they give probabilities. The calibration is fitted to
     * cross-validated scores of the training rows.
     *
     * <p>This call is not needed to resume training a calibrated model. Such a model is recalibrated if the new data is
     * in memory and has enough rows, including some of every class. Otherwise it keeps its calibration.
     */
    public Trainer calibrating() {
        return new Trainer(options, start, observer, true, threshold);
    }

    /**
     * Returns a trainer that calibrates its models and sets a threshold on them, as
     * {@link Model#withThreshold(String, double)} does. If there is no such class, training fails before the first
     * epoch.
     *
     * @param name the class, or null for the second of two classes
     */
    public Trainer withThreshold(@Nullable String name, double probability) {
        return new Trainer(options, start, observer, calibrates, new Threshold(name, probability));
    }

    /** Returns whether a calibration is needed and cannot come from the resumed model. */
    private boolean mustCalibrate() {
        return (calibrates || threshold != null)
                && (start == null || start.calibration().isEmpty());
    }

    /**
     * Returns a trainer that reports progress within each epoch of kernel training, as the fraction done. The listener
     * may be called from any thread, but never concurrently.
     */
    public Trainer onProgress(DoubleConsumer listener) {
        Object lock = new Object();
        DoubleConsumer oneAtATime = fraction -> {
            synchronized (lock) {
                listener.accept(fraction);
            }
        };
        return with(new Observer(observer.epochs(), observer.updates(), oneAtATime));
    }

    /**
     * Returns a trainer that calls {@code listener} on the training thread after each epoch.
     *
     * <p>With the automatic margin, a small data set may be trained twice: with and without the margin. Listeners see
     * only the attempt that is kept, which is repeated for them.
     */
    public Trainer onEpoch(Consumer<Epoch> listener) {
        Observer.EpochListener epochs = (number, limit, mistakes, heldOut, accuracy, model) ->
                listener.accept(new Epoch(number, limit, mistakes, heldOut, accuracy, () -> Model.of(model.get())));
        return with(new Observer(epochs, observer.updates(), observer.progress()));
    }

    /**
     * Returns a trainer that calls {@code tracer} after each update. It copies the model each time, so use it only on
     * small data.
     *
     * @throws OptionException for the batch rule and for shards, which do not update one row at a time in a single
     *     sequence
     */
    public Trainer onUpdate(Consumer<Update> tracer) {
        options.settings.refuse("tracing", Setting.SHARDS);
        if (options.settings.isBatch()) {
            throw new OptionException("the batch rule makes one update per epoch; listen to the epochs");
        }
        Observer.UpdateListener updates = (epoch, row, model) -> tracer.accept(new Update(epoch, row, Model.of(model)));
        return with(new Observer(observer.epochs(), updates, observer.progress()));
    }

    private Trainer with(Observer newObserver) {
        return new Trainer(options, start, newObserver, calibrates, threshold);
    }

    /**
     * Starts JIT compilation, in the background, of the SIMD loops that these options most often need for dense rows.
     * This call is optional, because training does the same. Use it to start earlier, such as while data is loading and
     * a core is idle.
     */
    public void warmUp() {
        Routines routines = new Routines(options.settings.get(Setting.BACKEND));
        if (options.isOn(Option.KERNEL)) {
            routines.warmUp(GROUP_DOTS, TILE_DOTS, GAUSSIAN, AXPY_DOUBLE);
        } else if (options.isOn(Option.POSITIVE) && !options.settings.isAveraged()) {
            routines.warmUp(SKIP_PACKED, AXPY_PACKED, ABS_DOT, UNPACK);
        } else {
            routines.warmUp(DOTS, UNPACK, ADD_SCALED, ADD_SCALED_DOUBLE, ABS_DOT, SUMMARISE);
        }
    }

    /**
     * Checks that this trainer can train on {@link SpooledData}. Call it before spooling a large file, to fail early.
     *
     * @throws OptionException if it needs the rows in memory: for a kernel, validation, calibration or tracing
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
     * @throws IllegalArgumentException if the data has no labels, only one class, or columns that do not match the
     *     resumed model's
     */
    public Model train(Data data) {
        try (Execution execution = execution()) {
            return Model.of(fit(data, execution).model());
        }
    }

    /**
     * Trains a linear model on a cluster's shards, with the algorithm of {@link Options#withShards}. If the shards are
     * sorted by class or very unequal in size, their rows are first redistributed, unless shuffling is off. Training
     * may replace the shards with scaled copies, so a cluster can be trained on only once.
     *
     * @throws OptionException for the batch rule, kernels, validation, the option {@code shards}, calibration, tracing,
     *     or resuming from a model
     * @throws IllegalArgumentException if there are no rows, only one class, or rows of different widths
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

    /** Trains a model as {@link #train(Data)} does, and returns it with statistics about the training. */
    public Training run(Data data) {
        try (Execution execution = execution()) {
            Fit.Result result = fit(data, execution);
            Model model = Model.of(result.model());
            LabelCounts counts = result.set().counts();
            return new Training(
                    model,
                    result.mistakes(),
                    counts.rows(),
                    result.correct().getAsInt(),
                    Optional.ofNullable(result.heldOut()).map(heldOut -> model.evaluate(heldOut, execution)),
                    result.path(),
                    result.hasRestarted(),
                    model.inside.spec().classes().largest(counts.rowsByLabel()));
        }
    }

    /**
     * Returns the threads, routines and layout to train with. Tracing uses one thread, so that updates are in order.
     */
    private Execution execution() {
        return (observer.updates() == null ? options.settings : options.settings.with(Setting.THREADS, 1)).execution();
    }

    private Fit.Result fit(Data data, Execution execution) {
        if (data.size() == 0 || data.labelNames().isEmpty()) {
            throw new IllegalArgumentException(
                    "training needs rows with labels; in a file, `label` names their column");
        } else if (data instanceof SpooledData) {
            checkStreaming();
        }
        Contents contents = (data instanceof Dataset ? Contents.IN_MEMORY : Contents.ON_DISK).unwrap(data);
        TrainedModel resumed = start == null ? null : Resumption.withColumnsOf(contents, start.inside);
        Fit fit = new Fit(options.settings, resumed, OptionalDouble.empty(), observer, execution);
        boolean wasCalibrated = resumed != null && resumed.calibration() != null;
        boolean fitsCalibration = mustCalibrate();
        if (data instanceof Dataset && (mustCalibrate() || wasCalibrated)) {
            IntSummaryStatistics sizes = checkedClassSizes(fit, LabelCounts.ofUsable(contents.examples()));
            fitsCalibration |= Calibrator.hasEnoughRows(sizes);
        }
        Fit.Result result = fit.run(contents);
        TrainedModel model = result.model();
        if (fitsCalibration) {
            model = Calibrator.calibrated(
                    model, fit, (resumed == null ? model : resumed).spec().matched(contents));
        } else {
            model = Calibrator.withCalibrationOf(model, resumed);
        }
        if (threshold != null) {
            model = threshold.applyTo(model);
        }
        return result.with(model);
    }

    /**
     * Checks before the first epoch that the threshold's class is valid, and that every class has rows if the model is
     * to be calibrated for the first time. Returns the statistics of the classes' row counts.
     */
    private IntSummaryStatistics checkedClassSizes(Fit fit, LabelCounts counts) {
        Classes classes = fit.classes(counts);
        if (threshold != null) {
            threshold.classIndex(classes, start == null ? classes.shares(counts.rowsByLabel()) : List.of());
        }
        IntSummaryStatistics sizes =
                Arrays.stream(classes.rows(counts.rowsByLabel())).summaryStatistics();
        if (mustCalibrate() && sizes.getMin() == 0) {
            throw new IllegalArgumentException("`calibrate` needs rows of each of the model's classes");
        }
        return sizes;
    }
}
