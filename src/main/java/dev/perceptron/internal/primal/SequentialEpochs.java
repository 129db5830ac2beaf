package dev.perceptron.internal.primal;

import dev.perceptron.internal.train.OnlineRule;

/** The textbook epoch: one row after the other, on one set of weights. */
final class SequentialEpochs extends PrimalEpochs {
    SequentialEpochs(Context context) {
        super(context);
    }

    @Override
    void plan() {
        addTask(state.weights, state.timeWeightedUpdates, OnlineRule.of(spec, 0), 0, 1);
    }

    @Override
    protected void gather() {
        tasks.forEach(EpochTask::flush);
    }
}
