package dev.perceptron.internal.primal;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.score.LinearState;
import dev.perceptron.internal.train.OnlineRule;

/** Independent two-class perceptrons. Each thread takes a group of them through all the rows. */
final class OneVersusRestEpochs extends PrimalEpochs {
    private final LinearState[] groups = new LinearState[Math.min(state.weights.planes, threads)];

    OneVersusRestEpochs(Context context) {
        super(context);
    }

    @Override
    void plan() {
        for (int group = 0; group < groups.length; group++) {
            LinearState own = state.blank(firstPlane(group + 1) - firstPlane(group), state.weights.width);
            own.setPlanes(0, state, firstPlane(group), own.weights.planes);
            groups[group] = own;
            addTask(own.weights, own.timeWeightedUpdates, OnlineRule.of(spec, firstPlane(group)), 0, 1);
        }
    }

    @Override
    protected void gather() {
        for (int group = 0; group < tasks.size(); group++) {
            tasks.get(group).flush();
            state.setPlanes(firstPlane(group), groups[group], 0, groups[group].weights.planes);
        }
    }

    private int firstPlane(int group) {
        return Workers.share(state.weights.planes, group, groups.length);
    }
}
