package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.model.score.Estimators;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.Planes;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.Window;
import dev.perceptron.internal.vector.Visits;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One thread's share of an epoch: its own weights and sums, and the stretch of the visits that it makes. */
public final class EpochTask {
    final LinearState state;

    private final LearningRule.Kind kind;
    private final UpdateScale scale;
    private final Execution execution;
    private final int from;
    private final int to;

    /** What learns from the latest window. In memory that is the same window in every epoch. */
    private record Learner(
            Examples examples, Visits visits, Planes planes, @Nullable DeferredSums sums, LearningRule rule) {}

    private @Nullable Learner learner;

    public EpochTask(
            LinearState state, LearningRule.Kind kind, UpdateScale scale, Execution execution, int from, int to) {
        this.state = state;
        this.kind = kind;
        this.scale = scale;
        this.execution = execution;
        this.from = from;
        this.to = to;
    }

    int size() {
        return to - from;
    }

    /** Brings the state up to date. */
    void store() {
        if (learner != null) {
            learner.planes.store();
            Optional.ofNullable(learner.sums).ifPresent(DeferredSums::store);
        }
    }

    /** Takes the state anew, after it was stored and then changed from outside. */
    void load() {
        if (learner != null) {
            learner.planes.load();
            Optional.ofNullable(learner.sums).ifPresent(DeferredSums::load);
        }
    }

    /** Makes this task's visits in a window, in an epoch that follows {@code earlier} visits, and returns the mistakes. */
    @SuppressWarnings("ReferenceEquality")
    public long run(Window window, long earlier, @Nullable IntConsumer trace) {
        int start = Math.max(from - window.first(), 0);
        int end = Math.min(to - window.first(), window.examples().count());
        if (learner != null && learner.examples != window.examples()) {
            store();
            learner = null; // many shards must not each hold on to a window from disk
        }
        if (start >= end) {
            return 0;
        }
        learner = learner == null ? learnerFor(window) : learner;
        long mistakes = 0;
        for (int at = start; at < end; at += learner.visits.end) {
            Workers.checkInterrupt();
            window.load(at, end, learner.visits);
            mistakes += learner.rule.run(
                    learner.visits, window.examples().weights(), earlier + window.first() + at - from, trace);
        }
        return mistakes;
    }

    private Learner learnerFor(Window window) {
        Rows rows = window.examples().rows();
        Planes planes = kind.isBatch() && state.weights.planes > 1
                ? Estimators.fixed(rows, rows instanceof DenseRows, false, state.weights, execution)
                : Estimators.learning(
                        rows, Math.min(size(), rows.count()), kind.isJoint(), state.weights, scale, execution);
        DeferredSums sums =
                state.keepsMean() ? new DeferredSums(rows, state.timeWeightedUpdates, scale, execution) : null;
        LearningRule rule = new LearningRule(kind, planes, sums, execution.routines());
        return new Learner(window.examples(), window.newVisits(), planes, sums, rule);
    }
}
