package dev.perceptron.internal.primal;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.score.LinearScorer;
import dev.perceptron.internal.score.UpdateSums;
import dev.perceptron.internal.score.Weights;
import dev.perceptron.internal.train.RowRule;
import dev.perceptron.internal.train.RowWindow;
import dev.perceptron.internal.train.Shuffle;
import dev.perceptron.internal.train.Targets;
import dev.perceptron.internal.vector.Routines;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's share of an epoch: its own weights, and the stretch of the visits that it makes. */
final class EpochTask {
    /** A larger window would push itself out of the second-level cache as it is fetched. */
    private static final int LARGEST_WINDOW_BYTES = 3 << 19;

    /** Rows too long for that are fetched in the order of their visits, about this much at a time. */
    private static final int STEP_BYTES = 1 << 16;

    final Weights weights;
    private final UpdateSums sums;
    private final RowRule<LinearScorer> rule;
    private final UpdateScale scale;
    private final Routines routines;
    private final int from;
    private final int to;
    private @Nullable Rows rows;
    private @Nullable LinearScorer scorer;

    /** Keeps the compiler from dropping the loads that fetch rows. */
    @SuppressWarnings("UnusedVariable")
    private int fetched;

    EpochTask(
            Weights weights,
            UpdateSums sums,
            RowRule<LinearScorer> rule,
            UpdateScale scale,
            Routines routines,
            int from,
            int to) {
        this.weights = weights;
        this.sums = sums;
        this.rule = rule;
        this.scale = scale;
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
        tasks.subList(1, tasks.size()).forEach(task -> tasks.get(0).sums.add(task.sums));
        return tasks.get(0).sums;
    }

    /** Visits this task's rows in a window, in an epoch that follows {@code visits} visits; returns the mistakes. */
    @SuppressWarnings("ReferenceEquality")
    long run(RowWindow window, long visits) {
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
            scorer = LinearScorer.of(window.rows(), weights, sums, scale, routines, end - start);
            rows = window.rows();
        }
        long rowBytes = 1 + window.rows().bytes() / window.rows().count();
        boolean windowFits = rowBytes * Shuffle.WINDOW <= LARGEST_WINDOW_BYTES;
        int stride = windowFits ? Shuffle.WINDOW : (int) (1 + STEP_BYTES / rowBytes);
        long mistakes = 0;
        for (int at = start; at < end; ) {
            Workers.checkInterrupt();
            int next = (int) Math.min(end, (at / stride + 1L) * stride);
            if (window.runs().length > 0 && stride > 1) {
                fetch(window, windowFits ? window.runs() : window.order(), windowFits ? Shuffle.RUN : 1, at, next);
            }
            mistakes += visit(scorer, window, at, next, visits + window.first() - from);
            at = next;
        }
        return mistakes;
    }

    private int visit(LinearScorer bound, RowWindow window, int start, int end, long visits) {
        int[] order = window.order();
        Targets targets = window.targets();
        int mistakes = 0;
        for (int i = start; i < end; i++) {
            int row = order[i];
            mistakes += rule.visit(bound, row, targets.labels()[row], targets.weight(row), visits + i);
        }
        return mistakes;
    }

    /** The hardware cannot foresee a shuffled order. Loads that depend on nothing overlap their cache misses. */
    private void fetch(RowWindow window, int[] runs, int run, int start, int end) {
        int sum = 0;
        for (int i = start - start % run; i <= end - run; i += run) {
            int first = runs[i];
            int last = runs[i + run - 1];
            // In a subset, or round the end of the ring, a run's rows may lie far apart.
            if (first <= last && last - first < 3 * run) {
                sum += window.rows().touch(first, last + 1) + window.targets().labels()[first];
            }
        }
        fetched += sum;
    }
}
