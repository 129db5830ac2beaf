package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.model.score.Estimators;
import dev.perceptron.internal.model.score.FixedWeights;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.Planes;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.Window;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Visits;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One thread's share of an epoch: the weights and sums that it trains, and its range of the epoch's visits. */
public final class EpochTask {
    final LinearState state;

    private final LearningRule.Kind kind;
    private final UpdateScale scale;
    private final Execution execution;
    private final int from;
    private final int to;

    /** The objects that train on one window. They are reused while it stays the same, as it always does in memory. */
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

    /** Writes the working copies of the weights and sums back to the state. */
    void store() {
        if (learner != null) {
            learner.planes.store();
            Optional.ofNullable(learner.sums).ifPresent(DeferredSums::store);
        }
    }

    /** Reloads the working copies, after other code has changed the state. Call {@link #store} before that change. */
    void load() {
        if (learner != null) {
            learner.planes.load();
            Optional.ofNullable(learner.sums).ifPresent(DeferredSums::load);
        }
    }

    /**
     * Visits this task's rows in a window, and returns the number of mistakes. The task's first visit of the epoch has
     * the number {@code firstVisit}.
     */
    @SuppressWarnings("ReferenceEquality")
    public long run(Window window, long firstVisit, @Nullable IntConsumer trace) {
        int start = Math.max(from - window.first(), 0);
        int end = Math.min(to - window.first(), window.examples().count());
        if (learner != null && learner.examples != window.examples()) {
            store();
            learner = null; // release the old window, or each shard could keep a different one in memory
        }
        if (start >= end) {
            return 0;
        }
        if (learner == null) {
            learner = learnerFor(window);
        }
        long mistakes = 0;
        for (int position = start; position < end; position += learner.visits.end) {
            Workers.checkInterrupt();
            window.load(position, end, learner.visits);
            mistakes += learner.rule.run(
                    learner.visits, window.examples().weights(), firstVisit + window.first() + position - from, trace);
        }
        return mistakes;
    }

    private Learner learnerFor(Window window) {
        Rows rows = window.examples().rows();
        Planes planes = kind.isBatch() && state.weights.planes > 1
                ? Estimators.fixed(rows, rows instanceof DenseRows, false, new FixedWeights(state.weights), execution)
                : Estimators.learning(
                        rows, Math.min(size(), rows.count()), kind.isJoint(), state.weights, scale, execution);
        BooleanSupplier isCompiling = () -> execution.routines().isWarmingUp(Routine.ADD_SCALED_DOUBLE);
        DeferredSums sums = state.keepsMean()
                ? new DeferredSums(rows, state.timeWeightedUpdates, scale, execution, isCompiling)
                : null;
        LearningRule rule = new LearningRule(kind, planes, sums, execution.routines());
        return new Learner(window.examples(), window.newVisits(), planes, sums, rule);
    }
}
