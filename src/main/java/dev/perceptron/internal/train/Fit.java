package dev.perceptron.internal.train;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.RowPasses;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.features.ScalingFit;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Predictor;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Windows;
import dev.perceptron.internal.train.cluster.ShardCounts;
import dev.perceptron.internal.train.epochs.Epochs;
import dev.perceptron.internal.train.epochs.LabelCounts;
import dev.perceptron.internal.train.epochs.StartingState;
import dev.perceptron.internal.train.epochs.Targets;
import dev.perceptron.learn.Cluster;
import dev.perceptron.learn.KernelType;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One fit, from labelled rows to a model. It determines the classes, the scaling and the margin, and then runs the
 * epochs. Rows in memory, on disk and on a cluster all go through {@link #train}.
 *
 * @param start the model to resume, or null to train from scratch
 * @param margin a margin that overrides the one from the settings or the data
 */
public record Fit(
        Settings settings,
        @Nullable TrainedModel start,
        OptionalDouble margin,
        Observer observer,
        Execution execution) {
    /** Up to this many rows, training may be retried without the automatic margin; see {@link #train}. */
    private static final int FEW_ROWS = 1000;

    /**
     * The outcome of a fit.
     *
     * @param mistakes the number of mistakes in each epoch
     * @param correct counts the training rows that the model gets right, on demand
     * @param path names the routines, the layout and the threads that were used
     * @param hasRestarted whether drift made a resumed model restart its averaging
     */
    public record Result(
            TrainedModel model,
            List<Long> mistakes,
            TrainingSet set,
            IntSupplier correct,
            @Nullable Examples heldOut,
            String path,
            boolean hasRestarted) {
        /**
         * Returns this result with another model. If that is calibrated, its predictions may differ, so the correct
         * rows are counted again. Only for rows on this machine.
         */
        public Result with(TrainedModel calibrated) {
            IntSupplier recounted = () -> {
                RowPasses.Part rows = ((TrainingSet.Local) set).raw();
                Predictor predictor = new Predictor(calibrated);
                int[] count = {0};
                Execution threads = rows.execution();
                rows.windows()
                        .forEach(null, threads, window -> count[0] += predictor.correct(window.examples(), threads));
                return count[0];
            };
            IntSupplier counter = calibrated.calibration() == null ? correct : recounted;
            return new Result(calibrated, mistakes, set, counter, heldOut, path, hasRestarted);
        }
    }

    /** Trains on a data set. A resumed model must already have been through {@link Resumption#withColumnsOf}. */
    public Result run(Contents data) {
        Columns columns = start == null ? data.columns() : start.spec().columns();
        Windows windows = start == null ? data.windows() : start.spec().matchedWindows(data);
        Observer listener = observer;
        if (windows instanceof Windows.InMemory memory) {
            Examples all = memory.examples();
            if (all.rows() instanceof DenseRows) {
                int labels = all.labelNames().size();
                int planes = labels > 2 && !settings.isOn(Setting.POSITIVE) ? labels : 1;
                execution.routines().expect((double) all.rows().stored() * planes * settings.epochLimit(all.count()));
            }
            int[] usable = all.usableRows();
            windows = new Windows.InMemory(Splits.part(all, usable, execution));
            listener = observer.ofSubset(usable);
        }
        TrainingSet.Local whole = TrainingSet.Local.of(columns, windows, execution);
        return holdOutAndTrain(whole, classes(whole.counts()), listener);
    }

    /** Trains on a fold. Its examples all have a weight above 0, and a label that {@code classes} covers. */
    public TrainedModel run(Columns columns, Examples examples, Classes classes) {
        return holdOutAndTrain(inMemory(columns, examples), classes, observer).model();
    }

    private TrainingSet.Local inMemory(Columns columns, Examples examples) {
        return TrainingSet.Local.of(columns, new Windows.InMemory(examples), execution);
    }

    /** Trains on all the rows but those that the {@code validation} setting holds out, which needs them in memory. */
    private Result holdOutAndTrain(TrainingSet.Local whole, Classes classes, Observer listener) {
        if (!settings.isOn(Setting.VALIDATION)) {
            return train(whole, classes, null, listener);
        }
        Examples examples = ((Windows.InMemory) whole.raw().windows()).examples();
        int[][] parts = Splits.holdOut(examples, classes, settings.get(Setting.VALIDATION), settings.get(Setting.SEED));
        Splits.Split split = Splits.Split.of(examples, parts, execution);
        return train(inMemory(whole.columns(), split.training()), classes, split, listener.ofSubset(parts[0]));
    }

    /** Trains on the shards of a cluster, by the algorithm that the {@code shards} setting uses on one machine. */
    public Result run(Cluster cluster) {
        ShardCounts shardCounts = ShardCounts.take(cluster, settings.get(Setting.SHUFFLE));
        TrainingSet set = new TrainingSet.OnCluster(shardCounts.columnsOf(cluster), shardCounts.counts(), cluster);
        return new Fit(settings.with(Setting.SHARDS, shardCounts.filledShards()), start, margin, observer, execution)
                .train(set, classes(set.counts()), null, observer);
    }

    /** Returns the classes for these labels, including those of the resumed model. */
    public Classes classes(LabelCounts counts) {
        if (start == null) {
            return Classes.forTraining(counts.labels(), counts.rows(), settings.get(Setting.POSITIVE));
        }
        return start.spec().classes().plusUnmatched(counts.labels());
    }

    /**
     * Scales the rows and trains on them.
     *
     * <p>A margin slows convergence, so a narrow gap between the classes may not be found within the automatic epoch
     * limit. If a few rows of a small set stay wrong, it is therefore trained again with a margin of 0, and that model
     * is kept if it gets every row right. Listeners must see only the attempt that is kept, so both attempts are
     * silent, and the chosen one is repeated for them.
     */
    private Result train(TrainingSet set, Classes classes, Splits.@Nullable Split split, Observer listener) {
        Resumption resumed = start == null ? null : Resumption.of(start, (TrainingSet.Local) set, classes, settings);
        ModelSpec learned = resumed == null ? newSpec(set, classes) : resumedSpec(resumed.spec(), set, classes);
        ModelSpec spec = learned.withMargin(margin.orElse(learned.margin()));
        // A cluster keeps its shards' weights on other machines, so the memory check counts one shard.
        int localShards = set instanceof TrainingSet.Local ? settings.get(Setting.SHARDS) : 1;
        Supplier<LinearState> state = resumed == null ? () -> StartingState.fresh(spec, localShards) : resumed::state;
        boolean hasRestarted = resumed != null && resumed.hasRestarted();
        Examples heldOut = split == null ? null : split.heldOut();
        var epochs = set.prepare(spec, Targets.of(spec, set.counts()));
        BiFunction<ModelSpec, Observer, Result> trainWith = (attempt, attemptObserver) -> {
            Epochs fresh = epochs.apply(attempt, state);
            EpochLoop.Outcome outcome = new EpochLoop(attempt, fresh, start, split, attemptObserver, execution).run();
            return new Result(
                    outcome.model(), outcome.mistakes(), set, outcome.correct(), heldOut, fresh.path(), hasRestarted);
        };
        int rows = set.counts().rows();
        boolean isAutomatic = settings.hasAutoMargin()
                && margin.isEmpty()
                && !settings.isOn(Setting.EPOCHS)
                && start == null
                && split == null;
        if (!isAutomatic || rows > FEW_ROWS) {
            return trainWith.apply(spec, listener);
        }
        Result kept = trainWith.apply(spec, listener.progressOnly());
        int wrong = rows - kept.correct().getAsInt();
        if (wrong > 0 && wrong <= 2 + rows / 40) {
            Result noMargin = trainWith.apply(spec.withMargin(0), listener.progressOnly());
            if (noMargin.correct().getAsInt() == rows) {
                kept = noMargin;
            }
        }
        return listener.hasListeners() ? trainWith.apply(kept.model().spec(), listener) : kept;
    }

    /** Learns the scaling and the margin of a new model. */
    private ModelSpec newSpec(TrainingSet set, Classes classes) {
        ScalingFit fit = new ScalingFit(set.raw());
        Scaling scaling = fit.learn(
                set.columns(), settings.get(Setting.SCALE), settings.get(Setting.KERNEL) == KernelType.RBF, true);
        int labelHash = set.counts().rowsByLabel().hashCode();
        return ModelSpec.of(
                set.columns(), classes, scaling, settings, fit, set.counts().rows(), labelHash);
    }

    /** Gives a resumed model these settings. An automatic margin is carried over, adjusted for the number of shards. */
    private ModelSpec resumedSpec(ModelSpec old, TrainingSet set, Classes classes) {
        double newMargin = settings.hasAutoMargin() && old.settings().hasAutoMargin()
                ? old.margin() * ((double) old.settings().get(Setting.SHARDS) / settings.get(Setting.SHARDS))
                : ModelSpec.marginFor(
                        settings,
                        settings.hasAutoMargin() ? new ScalingFit(set.raw()).meanSquaredLength(old.scaling()) : 0);
        return new ModelSpec(old.columns(), classes, old.scaling(), settings, newMargin, old.seen());
    }
}
