package dev.perceptron.internal.primal;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.score.LinearScorer;
import dev.perceptron.internal.score.LinearState;
import dev.perceptron.internal.score.Trainable;
import dev.perceptron.internal.score.UpdateSums;
import dev.perceptron.internal.score.Weights;
import dev.perceptron.internal.train.EpochSource;
import dev.perceptron.internal.train.Epochs;
import dev.perceptron.internal.train.LikelyLoops;
import dev.perceptron.internal.train.ModelSpec;
import dev.perceptron.internal.train.OptionText;
import dev.perceptron.internal.train.RowRule;
import dev.perceptron.internal.train.RowWindow;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.vector.Backends;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.learn.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Epochs on the rows of this machine. Each kind cuts an epoch into tasks, and puts their results together. */
public abstract sealed class PrimalEpochs extends LinearEpochs
        permits SequentialEpochs, OneVersusRestEpochs, ShardedEpochs, BatchEpochs {
    /** What a run works with; {@code trace} hears of each row that causes an update. */
    public record Context(
            ModelSpec spec, EpochSource source, LinearState state, Workers workers, @Nullable IntConsumer trace) {
        double work() {
            return source.stored() * state.weights.planes;
        }
    }

    final int threads;

    /** Kept from epoch to epoch; emptied when the state changes behind their backs. */
    final List<EpochTask> tasks = new ArrayList<>();

    private final EpochSource source;
    private final Workers workers;
    private final Routines routines;

    private final @Nullable IntConsumer trace;
    private int threadsUsed = 1;

    PrimalEpochs(Context context) {
        super(context.spec(), context.state(), context.source().count());
        source = context.source();
        workers = context.workers();
        trace = context.trace();

        routines = Backends.routines(
                spec.settings().backend(),
                context.work() * spec.settings().epochLimit(source.count()),
                LikelyLoops.ofTraining(spec.settings(), source.layout(), state.weights.planes));
        threads = Workers.worthwhile(workers.threads(), context.work());
    }

    /** Returns the kind of epoch that the settings ask for. */
    public static Epochs of(Context context) {
        Settings settings = context.spec().settings();
        int planes = context.state().weights.planes;
        if (settings.rule() == Rule.BATCH) {
            return new BatchEpochs(context);
        } else if (settings.shards() > 1) {
            return new ShardedEpochs(context);
        }
        boolean isOneTask = planes == 1 || settings.isJoint(planes) || context.trace() != null;
        return isOneTask ? new SequentialEpochs(context) : new OneVersusRestEpochs(context);
    }

    /** Fills {@link #tasks}. */
    abstract void plan();

    /** Brings the state up to date, after an epoch with mistakes. */
    void endEpoch() {}

    @Override
    protected final void forgetCopies() {
        tasks.clear();
    }

    /** Adds a task that visits stretch number {@code stretch} of an epoch that is cut into {@code stretches}. */
    final void addTask(Weights weights, UpdateSums sums, RowRule<LinearScorer> rule, int stretch, int stretches) {
        int from = Workers.share(rows(), stretch, stretches);
        int to = Workers.share(rows(), stretch + 1, stretches);
        tasks.add(new EpochTask(
                new Trainable(weights, sums, spec.scaling().updateScale()), rule, trace, routines, from, to));
    }

    /** Returns the visits that a task has behind it as an epoch starts. */
    long earlierVisits() {
        return state.visits;
    }

    @Override
    protected final long visitRows(int number) {
        if (tasks.isEmpty()) {
            plan();
        }
        threadsUsed = Math.min(threads, tasks.size());
        AtomicLong mistakes = new AtomicLong();
        Consumer<RowWindow> visit = window -> workers.run(
                tasks.size(),
                threads,
                () -> window,
                (same, i) -> mistakes.addAndGet(tasks.get(i).run(same, earlierVisits())));
        source.visit(spec.settings().shuffle(), spec.settings().seed(), number, visit);
        if (mistakes.get() > 0) {
            endEpoch();
        }
        return mistakes.get();
    }

    @Override
    protected final int wrong(Weights weights, double unit, int enough) {
        return WrongRows.count(source, weights, unit, spec.settings(), workers, enough);
    }

    @Override
    public final String path() {
        return Epochs.path(routines, OptionText.of(source.layout()) + " layout", threadsUsed);
    }
}
