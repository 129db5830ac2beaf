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
import dev.perceptron.learn.StopReason;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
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

    /** A model's spec, and a supplier of its initial weights. */
    private record Setup(ModelSpec spec, Supplier<LinearState> state, boolean hasRestarted) {}

    /** Trains on a data set. A resumed model must already have been through {@link Resumption#withColumnsOf}. */
    public Result run(Contents data) {
        Columns columns = start == null ? data.columns() : start.spec().columns();
        Windows windows = start == null ? data.windows() : start.spec().matchedWindows(data);
        if (!(windows instanceof Windows.InMemory memory)) {
            TrainingSet set = TrainingSet.Local.of(columns, windows, execution);
            return train(set, classes(set.counts()), null, observer);
        }
        Examples all = memory.examples();
        if (all.rows() instanceof DenseRows) {
            int planes = all.labelNames().size() > 2 && !settings.isOn(Setting.POSITIVE)
                    ? all.labelNames().size()
                    : 1;
            execution.routines().expect((double) all.rows().stored() * planes * settings.epochLimit(all.count()));
        }
        int[] usable = all.usableRows();
        return run(columns, Splits.part(all, usable, execution), null, observer.ofSubset(usable));
    }

    /**
     * Trains on examples that all have a label and a weight above 0. {@code fixedClasses} must cover all their labels;
     * if it is null, the classes come from the labels.
     */
    Result run(Columns columns, Examples examples, @Nullable Classes fixedClasses, Observer listener) {
        TrainingSet.Local whole = TrainingSet.Local.of(columns, new Windows.InMemory(examples), execution);
        Classes classes = fixedClasses != null ? fixedClasses : classes(whole.counts());
        if (!settings.isOn(Setting.VALIDATION)) {
            return train(whole, classes, null, listener);
        }
        int[][] parts = Splits.holdOut(examples, classes, settings.get(Setting.VALIDATION), settings.get(Setting.SEED));
        Splits.Split split = Splits.Split.of(examples, parts, execution);
        return train(
                TrainingSet.Local.of(columns, new Windows.InMemory(split.training()), execution),
                classes,
                split,
                listener.ofSubset(parts[0]));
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
        Setup setup = start == null ? begin(set, classes) : resume(start, (TrainingSet.Local) set, classes);
        ModelSpec spec = setup.spec();
        var epochs = set.prepare(spec, Targets.of(spec, set.counts()));
        BiFunction<ModelSpec, Observer, Result> trainWith = (attempt, attemptObserver) ->
                loop(attempt, set, epochs.apply(attempt, setup.state()), split, attemptObserver, setup.hasRestarted());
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
    private Setup begin(TrainingSet set, Classes classes) {
        ScalingFit fit = new ScalingFit(set.raw());
        Scaling scaling = fit.learn(
                set.columns(), settings.get(Setting.SCALE), settings.get(Setting.KERNEL) == KernelType.RBF, true);
        int labelHash = set.counts().rowsByLabel().hashCode();
        ModelSpec learned = ModelSpec.of(
                set.columns(), classes, scaling, settings, fit, set.counts().rows(), labelHash);
        ModelSpec spec = learned.withMargin(margin.orElse(learned.margin()));
        // A cluster keeps its shards' weights on other machines, so the memory check counts one shard.
        int localShards = set instanceof TrainingSet.Local ? settings.get(Setting.SHARDS) : 1;
        return new Setup(spec, () -> StartingState.fresh(spec, localShards), false);
    }

    /** Prepares a resumed model. An automatic margin is carried over, adjusted for the number of shards. */
    private Setup resume(TrainedModel model, TrainingSet.Local set, Classes classes) {
        Resumption resumed = Resumption.of(model, set, classes, settings);
        ModelSpec old = resumed.spec();
        double defaultMargin = settings.hasAutoMargin() && old.settings().hasAutoMargin()
                ? old.margin() * ((double) old.settings().get(Setting.SHARDS) / settings.get(Setting.SHARDS))
                : ModelSpec.marginFor(
                        settings,
                        settings.hasAutoMargin() ? new ScalingFit(set.raw()).meanSquaredLength(old.scaling()) : 0);
        return new Setup(
                new ModelSpec(
                        old.columns(), classes, old.scaling(), settings, margin.orElse(defaultMargin), old.seen()),
                resumed::state,
                resumed.hasRestarted());
    }

    private Result loop(
            ModelSpec spec,
            TrainingSet set,
            Epochs epochs,
            Splits.@Nullable Split split,
            Observer listener,
            boolean hasRestarted) {
        Examples heldOut = split == null ? null : split.heldOut();
        ToDoubleFunction<TrainedModel> holdOut = heldOut == null
                ? null
                : model -> new Predictor(model).correct(heldOut, execution) / (double) heldOut.count();
        boolean hasConverged = start != null
                && split == null
                && start.history().stopReason() == StopReason.CONVERGED
                && start.spec().classes().size() == spec.classes().size()
                && epochs.wrong(1) == 0;
        EpochLoop.Outcome outcome = new EpochLoop(
                        spec, epochs, start == null ? null : start.history(), holdOut, listener)
                .run(hasConverged);
        TrainedModel model = outcome.model();
        IntSupplier correct = () -> {
            if (model.history().stopReason() == StopReason.CONVERGED) {
                return epochs.rows();
            }
            return split == null || outcome.isLast()
                    ? epochs.rows() - epochs.wrong(Integer.MAX_VALUE)
                    : new Predictor(model).correct(split.training(), execution);
        };
        return new Result(model, outcome.mistakes(), set, correct, heldOut, epochs.path(), hasRestarted);
    }
}
