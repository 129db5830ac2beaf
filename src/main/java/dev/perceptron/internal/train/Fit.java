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
 * One fit, from labelled rows to a model. It settles the classes, the scaling and the margin, and runs the epochs. Rows in memory, on disk and
 * on a cluster all take the path of {@link #train}.
 *
 * @param start the model to go on from
 * @param margin the margin to use in place of learning one
 */
public record Fit(
        Settings settings,
        @Nullable TrainedModel start,
        OptionalDouble margin,
        Observer observer,
        Execution execution) {
    /** On up to this many rows, the automatic margin must not keep a model from fitting them all. */
    private static final int FEW_ROWS = 1000;

    /** The outcome; {@code correct} counts the training rows that the model gets right. */
    public record Result(
            TrainedModel model,
            List<Long> mistakes,
            TrainingSet set,
            IntSupplier correct,
            @Nullable Examples heldOut,
            String path,
            boolean hasRestarted) {
        /** Returns the outcome with the model calibrated, which may then get other rows right. The rows are on this machine. */
        public Result with(TrainedModel calibrated) {
            IntSupplier recounted = () -> {
                RowPasses.Part rows = ((TrainingSet.Local) set).raw();
                Predictor predictor = new Predictor(calibrated);
                int[] count = {0};
                rows.windows()
                        .forEach(
                                null,
                                rows.execution(),
                                window -> count[0] += predictor.correct(window.examples(), rows.execution()));
                return count[0];
            };
            return new Result(
                    calibrated,
                    mistakes,
                    set,
                    calibrated.calibration() == null ? correct : recounted,
                    heldOut,
                    path,
                    hasRestarted);
        }
    }

    /** A model's spec, and the way to the weights that it starts from. */
    private record Beginning(ModelSpec spec, Supplier<LinearState> state, boolean hasRestarted) {}

    /** Trains on a data set. A model to go on from has the data's text values and terms already. */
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

    /** Trains on usable examples, for {@code known} classes that include all of theirs, or else for their own. */
    Result run(Columns columns, Examples examples, @Nullable Classes known, Observer listener) {
        TrainingSet.Local whole = TrainingSet.Local.of(columns, new Windows.InMemory(examples), execution);
        Classes classes = known != null ? known : classes(whole.counts());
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

    /** Trains on the shards of a cluster, as {@code shards} does on one machine. */
    public Result run(Cluster cluster) {
        ShardCounts census = ShardCounts.take(cluster, settings.get(Setting.SHUFFLE));
        TrainingSet set = new TrainingSet.OnCluster(census.columnsOf(cluster), census.counts(), cluster);
        return new Fit(settings.with(Setting.SHARDS, census.filledShards()), start, margin, observer, execution)
                .train(set, classes(set.counts()), null, observer);
    }

    /** Returns the classes of a model of these labels. */
    public Classes classes(LabelCounts counts) {
        if (start == null) {
            return Classes.forTraining(counts.labels(), counts.rows(), settings.get(Setting.POSITIVE));
        }
        return start.spec().classes().plusUnmatched(counts.labels());
    }

    /**
     * A margin slows convergence, so a narrow gap between the classes may not be found within the automatic epochs. A small set is therefore
     * also tried without it, if that could fit the few rows that stay wrong. Listeners hear only the run that is kept, so for them it is repeated.
     */
    private Result train(TrainingSet set, Classes classes, Splits.@Nullable Split split, Observer listener) {
        Beginning beginning = start == null ? begin(set, classes) : resume(start, (TrainingSet.Local) set, classes);
        ModelSpec spec = beginning.spec();
        var epochs = set.prepare(spec, Targets.of(spec, set.counts()));
        BiFunction<ModelSpec, Observer, Result> run = (own, heard) ->
                loop(own, set, epochs.apply(own, beginning.state()), split, heard, beginning.hasRestarted());
        int rows = set.counts().rows();
        boolean isAutomatic = settings.learnsMargin()
                && margin.isEmpty()
                && !settings.isOn(Setting.EPOCHS)
                && start == null
                && split == null;
        if (!isAutomatic || rows > FEW_ROWS) {
            return run.apply(spec, listener);
        }
        Result kept = run.apply(spec, listener.deaf());
        int wrong = rows - kept.correct().getAsInt();
        if (wrong > 0 && wrong <= 2 + rows / 40) {
            Result without = run.apply(spec.withMargin(0), listener.deaf());
            kept = without.correct().getAsInt() == rows ? without : kept;
        }
        return listener.listens() ? run.apply(kept.model().spec(), listener) : kept;
    }

    private Beginning begin(TrainingSet set, Classes classes) {
        ScalingFit fit = new ScalingFit(set.raw());
        Scaling scaling = fit.learn(
                set.columns(), settings.get(Setting.SCALE), settings.get(Setting.KERNEL) == KernelType.RBF, true);
        ModelSpec learned = ModelSpec.of(
                set.columns(),
                classes,
                scaling,
                settings,
                fit,
                set.counts().rows(),
                set.counts().rowsByLabel().hashCode());
        ModelSpec spec = learned.withMargin(margin.orElse(learned.margin()));
        // The shards of a cluster need no room on this machine.
        return new Beginning(
                spec,
                () -> StartingState.fresh(spec, set instanceof TrainingSet.Local ? settings.get(Setting.SHARDS) : 1),
                false);
    }

    private Beginning resume(TrainedModel model, TrainingSet.Local set, Classes classes) {
        Resumption resumed = Resumption.of(model, set, classes, settings);
        ModelSpec old = resumed.spec();
        double own = settings.learnsMargin() && old.settings().learnsMargin()
                ? old.margin() * ((double) old.settings().get(Setting.SHARDS) / settings.get(Setting.SHARDS))
                : ModelSpec.marginFor(
                        settings,
                        settings.learnsMargin() ? new ScalingFit(set.raw()).meanSquaredLength(old.scaling()) : 0);
        return new Beginning(
                new ModelSpec(old.columns(), classes, old.scaling(), settings, margin.orElse(own), old.seen()),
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
