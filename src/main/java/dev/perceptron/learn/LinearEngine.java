package dev.perceptron.learn;

import dev.perceptron.rows.LinearPlanes;
import dev.perceptron.rows.Planes;
import dev.perceptron.rows.Step;
import dev.perceptron.rows.Weights;
import dev.perceptron.rows.Workers;
import dev.perceptron.simd.Routines;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The primal form. An epoch is cut into {@link Part}s: stretches of the rows for shards and the batch rule, groups of
 * planes for one-versus-rest, else just one.
 */
final class LinearEngine implements Engine {
    /** Under this many multiply-adds, waking a thread costs more than it saves. */
    static final double WORTH_A_THREAD = 1e6;

    private final Setup setup;
    private final Options options;
    private final Feed feed;
    private final LinearState state;
    private final Workers workers;
    private final @Nullable IntConsumer trace;
    private final Routines routines;
    private final Step step;
    private final Penalties penalties;
    private final boolean isBatch;
    private final int stretches;
    private final int groups;
    private final int threads;

    /** Kept from epoch to epoch, until the state changes behind their backs. */
    private final List<Part> parts = new ArrayList<>();

    LinearEngine(Setup setup, Feed feed, LinearState state, Workers workers, @Nullable IntConsumer trace) {
        this.setup = setup;
        this.feed = feed;
        this.state = state;
        this.workers = workers;
        this.trace = trace;
        options = setup.options();
        step = setup.scaling().step(options);
        penalties = Penalties.of(setup, rows());
        isBatch = options.rule() == Rule.BATCH;
        stretches = isBatch ? BatchRule.chunks(rows(), state.weights) : (int) options.number(Option.SHARDS);
        if (stretches > rows()) {
            throw new IllegalArgumentException("--shards " + stretches + " is more than the " + rows() + " rows");
        }
        int planes = state.weights.planes;
        double work = feed.stored() * planes;
        routines = options.backend().routines(work * options.epochs(rows()));
        threads = work < WORTH_A_THREAD ? 1 : workers.threads();
        groups = isBatch || stretches > 1 || options.isJoint(planes) || trace != null ? 1 : Math.min(planes, threads);
    }

    @Override
    public int rows() {
        return feed.count();
    }

    @Override
    public long epoch(int number) {
        if (parts.isEmpty()) {
            split();
        }
        // A shard counts its own visits; mixing adds the earlier ones.
        long visits = stretches > 1 ? 0 : state.visits;
        AtomicLong mistakes = new AtomicLong();
        feed.epoch(
                options,
                number,
                block -> run(parts.size(), i -> mistakes.addAndGet(parts.get(i).run(block, visits))));
        if (mistakes.get() > 0 && (isBatch || stretches > 1)) {
            List<Weights> results = parts.stream().map(Part::weights).toList();
            if (isBatch) {
                BatchRule.step(state.weights, results, rows());
            } else {
                Mixing.mix(
                        state.weights,
                        state.visits,
                        results,
                        parts.stream().mapToInt(Part::size).toArray());
            }
            parts.clear();
        }
        state.visits += rows();
        if (mistakes.get() > 0 && penalties.areOn()) {
            gather();
            penalties.apply(state.weights, state.visits);
            parts.clear();
        }
        return mistakes.get();
    }

    private void run(int tasks, IntConsumer task) {
        if (threads > 1) {
            workers.run(tasks, task);
            return;
        }
        for (int i = 0; i < tasks; i++) {
            task.accept(i);
        }
    }

    private void split() {
        Weights weights = state.weights;
        for (int i = 0; i < stretches * groups; i++) {
            int first = groups > 1 ? firstPlane(i) : 0;
            int stretch = groups > 1 ? 0 : i;
            Weights own = weights;
            if (isBatch || stretches > 1) {
                own = Mixing.start(weights, isBatch || weights.keepsLate());
            } else if (groups > 1) {
                own = weights.copy(first, firstPlane(i + 1));
            }
            RowRule<LinearPlanes> rule = isBatch
                    ? new BatchRule(options.isJoint(weights.planes))
                    : OnlineRule.of(options, weights.planes, first);
            int from = Workers.share(rows(), stretch, stretches);
            int to = Workers.share(rows(), stretch + 1, stretches);
            parts.add(new Part(own, trace == null ? rule : Engine.traced(rule, trace), step, routines, from, to));
        }
    }

    private int firstPlane(int group) {
        return Workers.share(state.weights.planes, group, groups);
    }

    /** Brings the state up to date. Stretches of rows have handed theirs in at the end of the epoch. */
    private void gather() {
        for (int group = 0; group < parts.size() && !isBatch && stretches == 1; group++) {
            Weights own = parts.get(group).weights();
            if (groups > 1) {
                state.weights.set(firstPlane(group), own, 0, own.planes);
            }
        }
    }

    @Override
    public void idle() {
        state.visits += rows();
    }

    @Override
    public int wrong(int enough) {
        gather();
        Weights weights = state.predicting(penalties);
        AtomicInteger wrong = new AtomicInteger();
        feed.inOrder(block -> run(threads, thread -> {
            int[] order = block.order();
            Planes planes = LinearPlanes.bind(block.rows(), weights, Step.UNIT, routines, order.length / threads);
            int end = Workers.share(order.length, thread + 1, threads);
            int own = wrong.get() >= enough ? enough : 0;
            for (int i = Workers.share(order.length, thread, threads); i < end && own < enough; i++) {
                own += planes.predict(order[i]) == block.targets().labels()[order[i]] ? 0 : 1;
            }
            wrong.accumulateAndGet(own, (a, b) -> (int) Math.min(enough, (long) a + b));
        }));
        return wrong.get();
    }

    @Override
    public Function<History, Model> snapshot(boolean last) {
        gather();
        ModelState.Linear learned = state.snapshot(penalties);
        ModelState.Linear shown = last && learned.last() != null
                ? new ModelState.Linear(learned.last(), 1, learned.last(), learned.visits())
                : learned;
        return history -> new LinearModel(setup, history, shown);
    }

    @Override
    public String path() {
        int used = Math.min(threads, stretches * groups);
        return routines.name() + ", " + feed.layout().name().toLowerCase(Locale.ROOT) + " layout, " + used
                + (used == 1 ? " thread" : " threads");
    }
}
