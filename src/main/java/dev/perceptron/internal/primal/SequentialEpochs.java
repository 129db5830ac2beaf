package dev.perceptron.internal.primal;

import dev.perceptron.internal.score.LinearScorer;
import dev.perceptron.internal.train.OnlineRule;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The textbook epoch: one row after the other, on one set of weights. */
final class SequentialEpochs extends PrimalEpochs {
    private final @Nullable IntConsumer trace;

    SequentialEpochs(Context context, @Nullable IntConsumer trace) {
        super(context);
        this.trace = trace;
    }

    @Override
    void plan() {
        addTask(
                state.weights,
                state.timeWeightedUpdates,
                OnlineRule.<LinearScorer>of(spec, 0).traced(trace),
                0,
                1);
    }

    @Override
    void gather() {
        tasks.forEach(EpochTask::flush);
    }
}
