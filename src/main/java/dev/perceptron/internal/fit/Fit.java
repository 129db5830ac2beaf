package dev.perceptron.internal.fit;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.cluster.Census;
import dev.perceptron.internal.cluster.ClusterEpochs;
import dev.perceptron.internal.cluster.ClusterRows;
import dev.perceptron.internal.dual.DualEpochs;
import dev.perceptron.internal.features.RowPasses;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.features.ScalingFit;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.predict.Predictor;
import dev.perceptron.internal.predict.TrainedModel;
import dev.perceptron.internal.primal.PrimalEpochs;
import dev.perceptron.internal.primal.StartingState;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.DiskExamples;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.rows.RowScan;
import dev.perceptron.internal.score.Learned;
import dev.perceptron.internal.score.LinearState;
import dev.perceptron.internal.train.Classes;
import dev.perceptron.internal.train.DiskEpochSource;
import dev.perceptron.internal.train.EpochLoop;
import dev.perceptron.internal.train.EpochSource;
import dev.perceptron.internal.train.Epochs;
import dev.perceptron.internal.train.MemoryEpochSource;
import dev.perceptron.internal.train.ModelSpec;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.train.Splits;
import dev.perceptron.learn.Cluster;
import dev.perceptron.learn.History;
import dev.perceptron.learn.KernelType;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.StopReason;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One training run, from examples to a model: settles classes and scaling, picks the kind of epoch, and runs the loop. */
public final class Fit {
    /** Follows a run. The suppliers cost nothing unless called. */
    public interface Observer {
        Observer NONE = (number, limit, mistakes, heldOut, trainingAccuracy, model) -> {};

        void afterEpoch(
                int number,
                int limit,
                long mistakes,
                OptionalDouble heldOut,
                DoubleSupplier trainingAccuracy,
                Supplier<TrainedModel> model);
    }

    /** Follows each update: in an epoch, a row of the data caused it, and left these weights. */
    public interface Tracer {
        void afterUpdate(int epoch, int row, TrainedModel model);
    }

    /** The outcome; {@code correct} counts the training rows that the model gets right. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Result(
            TrainedModel model, List<Long> mistakes, int rows, IntSupplier correct, int[] heldOut, String path) {}

    /** On up to this many rows, the automatic margin must not keep a model from fitting them all. */
    private static final int FEW_ROWS = 1000;

    private final Settings settings;
    private final @Nullable TrainedModel start;
    private final Observer observer;
    private final @Nullable Tracer tracer;
    private final Workers workers;
    private @Nullable Epochs running;
    private int epochsDone;

    /** Prepares one run, which goes on from {@code start} if that is given. */
    public Fit(
            Settings settings,
            @Nullable TrainedModel start,
            Observer observer,
            @Nullable Tracer tracer,
            Workers workers) {
        this.settings = settings;
        this.start = start;
        this.observer = observer;
        this.tracer = tracer;
        this.workers = workers;
    }

    /** A model's spec, and the weights to go on from if there are any. */
    private record Beginning(ModelSpec spec, @Nullable LinearState saved) {
        LinearState state() {
            return saved == null ? StartingState.fresh(spec) : saved;
        }
    }

    public Result run(DiskExamples data) {
        Beginning beginning = begin(data, classes(data, data.labelNames()), data.store());
        ModelSpec spec = beginning.spec();
        LinearState state = beginning.state();
        return loop(
                PrimalEpochs.of(new PrimalEpochs.Context(spec, new DiskEpochSource(data, spec), state, workers, null)),
                spec,
                null,
                null);
    }

    public Result run(MemoryExamples given) {
        MemoryExamples data = start == null ? given : start.spec().matched(given);
        int[] rows = data.usableRows();
        return run(data, rows, classes(data, data.labelsOf(rows)));
    }

    /** Trains on some rows, for classes that include all of theirs. */
    public Result run(MemoryExamples data, int[] rows, Classes classes) {
        if (data.rows() instanceof DenseRows dense) {
            dense.peaks(workers.threads()); // checks a caller's array, on all threads
        }
        Splits.Split split = settings.validation() > 0
                ? Splits.holdOut(data, rows, classes, settings.validation(), settings.seed())
                : new Splits.Split(rows, new int[0]);
        int[] members = split.training();
        Beginning beginning = begin(data, classes, data.rows().select(members));
        ModelSpec spec = beginning.spec();
        if (settings.kernel() != KernelType.NONE) {
            return loop(new DualEpochs(spec, data, members, workers, trace(spec, members)), spec, data, split);
        }
        return retryingWithoutMargin(
                spec,
                beginning.state(),
                split.heldOut().length > 0,
                (fit, own, state) -> fit.linear(own, state, data, split));
    }

    /** Trains on the shards of a cluster, as {@code shards} does on one machine. */
    public Result run(Cluster cluster) {
        Census census = Census.take(cluster, settings.shuffle());
        Settings sharded = settings.with(Option.SHARDS, Integer.toString(census.filledShards()));
        Classes classes = Classes.forTraining(census.labels(), census.rows(), settings.positive());
        Columns columns = census.columnsOf(cluster);
        ClusterRows rows = new ClusterRows(cluster);
        ScalingFit fit = new ScalingFit(rows);
        Scaling scaling = fit.learn(columns, settings.scale(), false, true);
        ModelSpec spec = ModelSpec.of(columns, classes, scaling, sharded, fit);

        rows.prepare(scaling, settings.layout());
        return retryingWithoutMargin(
                spec,
                fresh(spec),
                false,
                (run, own, state) -> run.loop(new ClusterEpochs(cluster, census, own, state), own, null, null));
    }

    /** Runs the epochs of a linear model on the rows at hand. */
    private interface LinearRun {
        Result run(Fit fit, ModelSpec spec, LinearState state);
    }

    /**
     * A margin slows convergence, so that a narrow gap between the classes may not be found within the automatic epochs.
     * If a few rows stay wrong that a run without it gets right, training starts again without it.
     */
    private Result retryingWithoutMargin(ModelSpec spec, LinearState state, boolean holdsOut, LinearRun run) {
        Result result = run.run(this, spec, state);
        if (!settings.learnsMargin()
                || settings.epochs() > 0
                || start != null
                || holdsOut
                || result.rows() > FEW_ROWS) {
            return result;
        }
        int wrong = result.rows() - result.correct().getAsInt();
        Fit quiet = new Fit(settings, null, Observer.NONE, null, workers);
        if (wrong == 0
                || wrong > 2 + result.rows() / 40
                || run.run(quiet, spec.withoutMargin(), fresh(spec)).correct().getAsInt() < result.rows()) {
            return result;
        }
        epochsDone = 0;
        return run.run(this, spec.withoutMargin(), fresh(spec));
    }

    /** Goes by this run's own settings: the shards of a cluster need no room on this machine. */
    private LinearState fresh(ModelSpec spec) {
        return StartingState.fresh(spec, settings);
    }

    private Result linear(ModelSpec spec, LinearState state, MemoryExamples data, Splits.Split split) {
        int[] members = split.training();
        IntConsumer trace = trace(spec, spec.scaling().leavesAlone(data.rows()) ? null : members);
        EpochSource source = new MemoryEpochSource(data, members, spec);
        return loop(PrimalEpochs.of(new PrimalEpochs.Context(spec, source, state, workers, trace)), spec, data, split);
    }

    private Classes classes(Examples data, List<String> labels) {
        if (start == null) {
            return Classes.forTraining(labels, data.size(), settings.positive());
        }
        ModelSpec.requireSameColumns(start.spec().columns(), data.columns());
        return start.spec()
                .classes()
                .plus(labels.stream()
                        .filter(label -> start.spec().classes().match(label) == null)
                        .toList());
    }

    private Beginning begin(Examples data, Classes classes, RowScan rows) {
        ScalingFit fit = new ScalingFit(RowPasses.over(rows, workers.threads()));
        if (start == null) {
            Scaling scaling = fit.learn(data.columns(), settings.scale(), settings.kernel() == KernelType.RBF, true);
            return new Beginning(ModelSpec.of(data.columns(), classes, scaling, settings, fit), null);
        }
        ModelSpec old = start.spec();
        Scaling wider = fit.widened(old.scaling());
        LinearState saved = ((Learned.Linear) start.learned()).last();
        if (wider.width() > old.scaling().width()) {
            saved = saved.withColumns(
                    wider.width(),
                    saved.weights.width,
                    column -> wider.column(old.scaling().rawColumn(column)));
        }
        LinearState state = StartingState.withClasses(saved, old.classes(), old.with(classes, wider));
        Scaling revised = fit.revised(wider, new ScalingFit.Listener() {
            @Override
            public void rescaled(int column, double shrink, double shift) {
                state.rescale(column, shrink, shift);
            }

            @Override
            public void outdated() {
                state.shortenMean(0);
            }
        });
        boolean keepsMargin = settings.learnsMargin() && old.settings().learnsMargin();
        return new Beginning(
                keepsMargin
                        ? new ModelSpec(
                                old.columns(),
                                classes,
                                revised,
                                settings,
                                old.margin() * ((double) old.settings().shards() / settings.shards()))
                        : ModelSpec.of(old.columns(), classes, revised, settings, fit),
                state);
    }

    /** Reports updates; {@code members} are the data's rows if the epochs work on a copy of them. */
    private @Nullable IntConsumer trace(ModelSpec spec, int @Nullable [] members) {
        Tracer listener = tracer;
        return listener == null
                ? null
                : row -> listener.afterUpdate(
                        epochsDone + 1,
                        members == null ? row : members[row],
                        unfinished(spec, Objects.requireNonNull(running).snapshot(true)));
    }

    private TrainedModel unfinished(ModelSpec spec, Learned learned) {
        return new TrainedModel(spec, history(epochsDone, StopReason.UNFINISHED), learned);
    }

    private History history(int epochs, StopReason reason) {
        return new History(
                earlierEpochs() + epochs, Objects.requireNonNull(running).rows(), reason);
    }

    private int earlierEpochs() {
        return start == null ? 0 : start.history().epochs();
    }

    private Result loop(Epochs epochs, ModelSpec spec, @Nullable MemoryExamples data, Splits.@Nullable Split split) {
        running = epochs;
        int[] heldOut = split == null ? new int[0] : split.heldOut();
        ToDoubleFunction<Learned> holdOut = data == null || heldOut.length == 0
                ? null
                : learned -> new Predictor(unfinished(spec, learned)).correct(data, heldOut, settings)
                        / (double) heldOut.length;
        boolean hasConverged = start != null
                && holdOut == null
                && start.history().stopReason() == StopReason.CONVERGED
                && start.spec().classes().size() == spec.classes().size()
                && epochs.wrong(1) == 0;
        int limit = spec.settings().epochLimit(epochs.rows());
        EpochLoop.Outcome outcome =
                EpochLoop.run(epochs, earlierEpochs(), limit, hasConverged, holdOut, (number, mistakes, accuracy) -> {
                    epochsDone = number;
                    observer.afterEpoch(
                            number,
                            limit,
                            mistakes,
                            accuracy,
                            () -> 1 - (double) epochs.wrong(Integer.MAX_VALUE) / epochs.rows(),
                            () -> unfinished(spec, epochs.snapshot(false)));
                });
        History history =
                outcome.epoch() == 0 && start != null ? start.history() : history(outcome.epoch(), outcome.reason());
        TrainedModel model = new TrainedModel(spec, history, outcome.learned());
        IntSupplier correct = () -> {
            if (outcome.reason() == StopReason.CONVERGED) {
                return epochs.rows();
            }
            return data == null || split == null || outcome.epoch() == epochsDone
                    ? epochs.rows() - epochs.wrong(Integer.MAX_VALUE)
                    : new Predictor(model).correct(data, split.training(), settings);
        };
        return new Result(model, outcome.mistakes(), epochs.rows(), correct, heldOut, epochs.path());
    }
}
