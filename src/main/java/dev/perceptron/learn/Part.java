package dev.perceptron.learn;

import dev.perceptron.rows.LinearPlanes;
import dev.perceptron.rows.Rows;
import dev.perceptron.rows.Step;
import dev.perceptron.rows.Weights;
import dev.perceptron.rows.Workers;
import dev.perceptron.simd.Routines;
import org.jspecify.annotations.Nullable;

/** One thread's share of an epoch: its own weights, and the stretch of the visits that it makes. */
final class Part {
    /** A larger window would push itself out of the second-level cache as it is fetched. */
    private static final int LARGEST_WINDOW_BYTES = 3 << 19;

    /** Rows too long for that are fetched in the order of their visits, about this much at a time. */
    private static final int STEP_BYTES = 1 << 16;

    private final Weights weights;
    private final RowRule<LinearPlanes> rule;
    private final Step step;
    private final Routines routines;
    private final int from;
    private final int to;
    private @Nullable Rows rows;
    private @Nullable LinearPlanes planes;

    /** Keeps the compiler from dropping the loads that fetch rows. */
    @SuppressWarnings("UnusedVariable")
    private int fetched;

    Part(Weights weights, RowRule<LinearPlanes> rule, Step step, Routines routines, int from, int to) {
        this.weights = weights;
        this.rule = rule;
        this.step = step;
        this.routines = routines;
        this.from = from;
        this.to = to;
    }

    int size() {
        return to - from;
    }

    /** Returns the weights, up to date. */
    Weights weights() {
        if (planes != null) {
            planes.flush();
        }
        return weights;
    }

    /** Visits this part's rows in a block, in an epoch that follows {@code visits} visits; returns the mistakes. */
    @SuppressWarnings("ReferenceEquality")
    long run(Block block, long visits) {
        int start = Math.max(from - block.first(), 0);
        int end = Math.min(to - block.first(), block.order().length);
        if (start >= end) {
            // Many shards must not each hold on to a window of a stream.
            weights();
            planes = null;
            rows = null;
            return 0;
        }
        if (planes == null || rows != block.rows()) {
            planes = LinearPlanes.bind(block.rows(), weights(), step, routines, end - start);
            rows = block.rows();
        }
        long rowBytes = 1 + block.rows().bytes() / block.rows().count();
        boolean windowFits = rowBytes * Shuffle.WINDOW <= LARGEST_WINDOW_BYTES;
        int stride = windowFits ? Shuffle.WINDOW : (int) (1 + STEP_BYTES / rowBytes);
        long mistakes = 0;
        for (int at = start; at < end; ) {
            Workers.checkInterrupt();
            int next = (int) Math.min(end, (at / stride + 1L) * stride);
            if (block.runs().length > 0 && stride > 1) {
                fetch(block, windowFits ? block.runs() : block.order(), windowFits ? Shuffle.RUN : 1, at, next);
            }
            mistakes += visit(planes, block, at, next, visits + block.first() - from);
            at = next;
        }
        return mistakes;
    }

    private int visit(LinearPlanes bound, Block block, int start, int end, long visits) {
        int[] order = block.order();
        Targets targets = block.targets();
        int mistakes = 0;
        for (int i = start; i < end; i++) {
            int row = order[i];
            mistakes += rule.visit(bound, row, targets.labels()[row], targets.weight(row), visits + i);
        }
        return mistakes;
    }

    /** The hardware cannot foresee a shuffled order. Loads that depend on nothing overlap their cache misses. */
    private void fetch(Block block, int[] runs, int run, int start, int end) {
        int sum = 0;
        for (int i = start - start % run; i <= end - run; i += run) {
            int first = runs[i];
            int last = runs[i + run - 1];
            // In a subset, or round the end of the ring, a run's rows may lie far apart.
            if (first <= last && last - first < 3 * run) {
                sum += block.rows().touch(first, last + 1) + block.targets().labels()[first];
            }
        }
        fetched += sum;
    }
}
