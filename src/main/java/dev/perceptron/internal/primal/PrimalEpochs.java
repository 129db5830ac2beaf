package dev.perceptron.internal.primal;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.score.Learned;
import dev.perceptron.internal.score.LinearScorer;
import dev.perceptron.internal.score.LinearState;
import dev.perceptron.internal.score.Scorer;
import dev.perceptron.internal.score.Scorers;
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
import dev.perceptron.internal.vector.Visits;
import dev.perceptron.learn.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the epochs of the primal form share. Each kind cuts an epoch into tasks, and puts their results together. */
public abstract sealed class PrimalEpochs implements Epochs
        permits SequentialEpochs, OneVersusRestEpochs, ShardedEpochs, BatchEpochs {
    /** What a run works with; {@code trace} hears of each row that causes an update. */
    public record Context(
            ModelSpec spec, EpochSource source, LinearState state, Workers workers, @Nullable IntConsumer trace) {
        double work() {
            return source.stored() * state.weights.planes;
        }
    }

    final ModelSpec spec;
    final LinearState state;
    final int threads;

    /** Kept from epoch to epoch; emptied when the state changes behind their backs. */
    final List<EpochTask> tasks = new ArrayList<>();

    private final EpochSource source;
    private final Workers workers;
    private final Routines routines;
    private final Penalties penalties;
    private final @Nullable IntConsumer trace;
    private int threadsUsed = 1;
    private Learned.@Nullable Linear finished;

    PrimalEpochs(Context context) {
        spec = context.spec();
        state = context.state();
        source = context.source();
        workers = context.workers();
        trace = context.trace();
        penalties = Penalties.of(spec, source.count());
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

    /** Brings the state up to date, for tasks that keep their own between epochs. */
    void gather() {}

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
    public final int rows() {
        return source.count();
    }

    @Override
    public final long run(int number) {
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
        if (spec.settings().shuffle()) {
            source.shuffled(spec.settings().seed(), number, visit);
        } else {
            source.inOrder(visit);
        }
        if (mistakes.get() > 0) {
            endEpoch();
        }
        state.visits += rows();
        if (mistakes.get() > 0 && penalties.areOn()) {
            gather();
            penalties.apply(state);
            tasks.clear();
        }
        return mistakes.get();
    }

    @Override
    public final void idle() {
        state.visits += rows();
    }

    @Override
    public final int wrong(int enough) {
        if (finished == null) {
            gather();
        }
        Weights weights = finished == null ? penalties.predicting(state) : finished.weights();
        Routines counting = Backends.routines(
                spec.settings().backend(),
                source.stored() * weights.planes,
                LikelyLoops.ofPrediction(spec.settings(), source.layout(), weights.planes));
        AtomicInteger wrong = new AtomicInteger();
        source.inOrder(window -> {
            int[] order = window.order();
            Supplier<Scorer> scorers = Scorers.predicting(
                    window.rows(), window.rows() instanceof DenseRows, weights, counting, order.length);
            workers.run(threads, threads, scorers, (scorer, part) -> {
                Visits visits =
                        new Visits(order, window.targets().labels(), Workers.share(order.length, part + 1, threads));
                int own = wrong.get() >= enough ? enough : 0;
                for (int i = Workers.share(order.length, part, threads); i < visits.end && own < enough; i++) {
                    scorer.moveTo(visits, i);
                    own += scorer.predict() == visits.labels[order[i]] ? 0 : 1;
                }
                wrong.accumulateAndGet(own, (a, b) -> (int) Math.min(enough, (long) a + b));
            });
        });
        return wrong.get();
    }

    @Override
    public final Learned snapshot(boolean last) {
        gather();
        Learned.Linear learned = penalties.learned(state.copy());
        return last ? new Learned.Linear(learned.last().weights, 1, learned.last()) : learned;
    }

    @Override
    public final Learned finish() {
        gather();
        tasks.clear();
        finished = penalties.learned(state);
        return finished;
    }

    @Override
    public final String path() {
        return Epochs.path(routines, OptionText.of(source.layout()) + " layout", threadsUsed);
    }
}
