package dev.perceptron.internal.primal;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.CacheLines;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.score.LinearScorer;
import dev.perceptron.internal.score.Scorers;
import dev.perceptron.internal.score.Trainable;
import dev.perceptron.internal.score.UpdateSums;
import dev.perceptron.internal.train.RowRule;
import dev.perceptron.internal.train.RowWindow;
import dev.perceptron.internal.train.Shuffle;
import dev.perceptron.internal.train.Targets;
import dev.perceptron.internal.vector.Block;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One thread's share of an epoch: its own weights, and the stretch of the visits that it makes. */
public final class EpochTask {
    /** A larger window would push itself out of the second-level cache as it is fetched. */
    private static final int LARGEST_WINDOW_BYTES = 3 << 19;

    /** Rows too long for that are fetched in the order of their visits, about this much at a time. */
    private static final int STEP_BYTES = 1 << 16;

    private static final int VISITS_BETWEEN_INTERRUPTS = 4096;

    final Trainable model;
    private final RowRule<LinearScorer> rule;
    private final @Nullable IntConsumer trace;
    private final Routines routines;
    private final int from;
    private final int to;
    private @Nullable Rows rows;
    private @Nullable LinearScorer scorer;

    /** Keeps the compiler from dropping the loads that fetch rows. */
    @SuppressWarnings("UnusedVariable")
    private int fetched;

    public EpochTask(
            Trainable model,
            RowRule<LinearScorer> rule,
            @Nullable IntConsumer trace,
            Routines routines,
            int from,
            int to) {
        this.model = model;
        this.rule = rule;
        this.trace = trace;
        this.routines = routines;
        this.from = from;
        this.to = to;
    }

    int size() {
        return to - from;
    }

    /** Brings the weights and sums up to date. */
    void flush() {
        if (scorer != null) {
            scorer.flush();
        }
    }

    /** Flushes the tasks, and returns the first one's sums with the others' added in order. */
    static UpdateSums total(List<EpochTask> tasks) {
        tasks.forEach(EpochTask::flush);
        UpdateSums total = tasks.get(0).model.sums();
        tasks.subList(1, tasks.size()).forEach(task -> total.add(task.model.sums()));
        return total;
    }

    /** Visits this task's rows in a window, in an epoch that follows {@code earlier} visits; returns the mistakes. */
    @SuppressWarnings("ReferenceEquality")
    public long run(RowWindow window, long earlier) {
        int start = Math.max(from - window.first(), 0);
        int end = Math.min(to - window.first(), window.order().length);
        if (start >= end) {
            // Many shards must not each hold on to a window of a stream.
            flush();
            scorer = null;
            rows = null;
            return 0;
        }
        if (scorer == null || rows != window.rows()) {
            flush();
            scorer = Scorers.learning(window.rows(), model, routines, end - start);
            rows = window.rows();
        }
        long rowBytes = 1 + window.rows().bytes() / window.rows().count();
        int shuffled = window.run() * Shuffle.STRATA;
        boolean fetchesRuns = rowBytes * shuffled <= LARGEST_WINDOW_BYTES;
        int stride = shuffled == 0
                ? VISITS_BETWEEN_INTERRUPTS
                : fetchesRuns ? shuffled : Block.ROWS * (int) (1 + STEP_BYTES / rowBytes / Block.ROWS);
        Visits visits = new Visits(window.order(), window.targets().labels(), 0);
        visits.positive = rule.firstClass();
        long mistakes = 0;
        for (int at = start; at < end; at = visits.end) {
            Workers.checkInterrupt();
            visits.end = (int) Math.min(end, (at / stride + 1L) * stride);
            if (shuffled > 0 && fetchesRuns) {
                fetchRuns(window, at / stride * Shuffle.STRATA);
            } else if (shuffled > 0 && rowBytes < STEP_BYTES / 2) {
                fetchRows(window, at, visits.end);
            }
            mistakes += visit(scorer, visits, at, window.targets(), earlier + window.first() - from);
        }
        return mistakes;
    }

    private int visit(LinearScorer rows, Visits visits, int start, Targets targets, long earlier) {
        double margin = rule.margin();
        int mistakes = 0;
        for (int i = start; (i = rows.skipClear(visits, i, margin)) < visits.end; i++) {
            int row = visits.order[i];
            int made = rule.visit(rows, visits.labels[row], targets.weight(row), earlier + i);
            mistakes += made;
            if (trace != null && made > 0) {
                trace.accept(row);
            }
        }
        return mistakes;
    }

    /** The hardware cannot foresee a shuffled order. Loads that depend on nothing overlap their cache misses. */
    private void fetchRuns(RowWindow window, int firstRun) {
        int[] runs = window.runs();
        int sum = 0;
        for (int i = 2 * firstRun; i < Math.min(runs.length, 2 * (firstRun + Shuffle.STRATA)); i += 2) {
            // In a subset, or round the end of the ring, a run's rows may lie far apart.
            if (runs[i] <= runs[i + 1] && runs[i + 1] - runs[i] < 3 * window.run()) {
                sum += window.rows().touch(runs[i], runs[i + 1] + 1)
                        + CacheLines.touch(window.targets().labels(), runs[i], runs[i + 1] + 1);
            }
        }
        fetched += sum;
    }

    private void fetchRows(RowWindow window, int start, int end) {
        for (int i = start; i < end; i++) {
            fetched += window.rows().touch(window.order()[i], window.order()[i] + 1);
        }
    }
}
