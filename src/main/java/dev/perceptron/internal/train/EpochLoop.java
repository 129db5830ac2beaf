package dev.perceptron.internal.train;

import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.train.epochs.Epochs;
import dev.perceptron.learn.History;
import dev.perceptron.learn.StopReason;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs epochs until the model has converged, has stopped improving on a hold-out, or reaches the epoch limit.
 *
 * @param earlier the history of the model that training goes on from
 * @param holdOut measures a model's accuracy; with it the best epoch is kept, the later one on a tie, and without it the last
 */
record EpochLoop(
        ModelSpec spec,
        Epochs epochs,
        @Nullable History earlier,
        @Nullable ToDoubleFunction<TrainedModel> holdOut,
        Observer observer) {
    /** Early stopping waits this many epochs for a gain on the hold-out. */
    private static final int PATIENCE = 5;

    /** The model that is kept, whether that is the one of the last epoch, and the mistakes of all epochs. */
    record Outcome(TrainedModel model, boolean isLast, List<Long> mistakes) {}

    /** Takes whether training starts from a model that has converged on these rows. */
    Outcome run(boolean hasConverged) {

        int limit = spec.settings().epochLimit(epochs.rows(), spec.seen().rows());
        List<Long> mistakes = new ArrayList<>();
        Learned kept = hasConverged ? epochs.snapshot(false) : null;
        int keptEpoch = 0;
        int lastGain = 0;
        double best = -1;
        StopReason reason = StopReason.EPOCH_LIMIT;
        while (reason == StopReason.EPOCH_LIMIT && mistakes.size() < limit) {
            Workers.checkInterrupt();
            int epoch = mistakes.size() + 1;
            long made = runEpoch(epoch, epoch > 1 && mistakes.get(epoch - 2) == 0);
            mistakes.add(made);
            OptionalDouble accuracy = OptionalDouble.empty();
            if (holdOut != null) {
                TrainedModel model = unfinished(epoch, false);
                accuracy = OptionalDouble.of(holdOut.applyAsDouble(model));
                lastGain = accuracy.getAsDouble() > best ? epoch : lastGain;
                if (accuracy.getAsDouble() >= best) {
                    best = accuracy.getAsDouble();
                    kept = model.learned();
                    keptEpoch = epoch;
                }
            } else if (made == 0 && kept != null) {
                // A resumed model that has converged is returned unchanged, as one longer run would have stopped there.
                reason = StopReason.CONVERGED;
            } else {
                kept = null;
                keptEpoch = lastGain = epoch;
            }
            if (observer.epochs() != null) {
                DoubleSupplier trainingAccuracy = () -> 1 - (double) epochs.wrong(Integer.MAX_VALUE) / epochs.rows();
                observer.epochs()
                        .afterEpoch(epoch, limit, made, accuracy, trainingAccuracy, () -> unfinished(epoch, false));
            }
            if (reason == StopReason.EPOCH_LIMIT && made == 0 && epochs.wrong(1) == 0) {
                reason = keptEpoch == epoch ? StopReason.CONVERGED : StopReason.EARLY_STOPPING;
            } else if (epoch - lastGain >= PATIENCE) {
                reason = StopReason.EARLY_STOPPING;
            }
        }
        History history = keptEpoch == 0 && earlier != null ? earlier : history(keptEpoch, reason);
        return new Outcome(
                new TrainedModel(spec, history, kept == null ? epochs.finish() : kept),
                keptEpoch == mistakes.size(),
                List.copyOf(mistakes));
    }

    /** After an epoch without mistakes no later one can make any, so those are only counted. */
    private long runEpoch(int epoch, boolean followsACleanOne) {
        if (followsACleanOne) {
            epochs.idle();
            return 0;
        }
        Observer.UpdateListener updates = observer.updates();
        IntConsumer trace =
                updates == null ? null : row -> updates.afterUpdate(epoch, row, unfinished(epoch - 1, true));
        return epochs.run(earlierEpochs() + epoch - 1, trace, observer.progress());
    }

    private TrainedModel unfinished(int epochsDone, boolean lastWeights) {
        return new TrainedModel(spec, history(epochsDone, StopReason.UNFINISHED), epochs.snapshot(lastWeights));
    }

    private History history(int epochsDone, StopReason reason) {
        return new History(earlierEpochs() + epochsDone, epochs.rows(), reason);
    }

    private int earlierEpochs() {
        return earlier == null ? 0 : earlier.epochs();
    }
}
