package dev.perceptron.internal.train;

import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Predictor;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.train.epochs.Epochs;
import dev.perceptron.learn.History;
import dev.perceptron.learn.StopReason;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The training loop. It runs epochs until the model converges, stops improving on a hold-out set, or reaches the epoch
 * limit.
 *
 * @param start the resumed model, if any
 * @param split the training rows and the hold-out. If given, the epoch with the best hold-out accuracy is kept (the
 *     later one on a tie); otherwise the last is.
 */
record EpochLoop(
        ModelSpec spec,
        Epochs epochs,
        @Nullable TrainedModel start,
        Splits.@Nullable Split split,
        Observer observer,
        Execution execution) {
    /** Early stopping waits this many epochs for a gain on the hold-out. */
    private static final int PATIENCE = 5;

    /**
     * The model that was kept.
     *
     * @param mistakes the number of mistakes in each epoch
     * @param correct counts the training rows that the model gets right, on demand
     */
    record Outcome(TrainedModel model, List<Long> mistakes, IntSupplier correct) {}

    Outcome run() {
        int limit = spec.settings().epochLimit(epochs.rows(), spec.seen().rows());
        List<Long> mistakes = new ArrayList<>();
        Learned kept = startsConverged() ? epochs.snapshot(false) : null;
        int keptEpoch = 0;
        int lastGain = 0;
        double best = -1;
        StopReason reason = StopReason.EPOCH_LIMIT;
        while (reason == StopReason.EPOCH_LIMIT && mistakes.size() < limit) {
            Workers.checkInterrupt();
            int epoch = mistakes.size() + 1;
            long epochMistakes = runEpoch(epoch, epoch > 1 && mistakes.get(epoch - 2) == 0);
            mistakes.add(epochMistakes);
            OptionalDouble heldOut = OptionalDouble.empty();
            if (split != null) {
                TrainedModel model = unfinished(epoch, false);
                heldOut = OptionalDouble.of(correct(model, split.heldOut())
                        / (double) split.heldOut().count());
                if (heldOut.getAsDouble() > best) {
                    lastGain = epoch;
                }
                if (heldOut.getAsDouble() >= best) {
                    best = heldOut.getAsDouble();
                    kept = model.learned();
                    keptEpoch = epoch;
                }
            } else if (epochMistakes == 0 && kept != null) {
                // A resumed model that has converged is returned unchanged: uninterrupted training would stop here too.
                reason = StopReason.CONVERGED;
            } else {
                kept = null;
                keptEpoch = lastGain = epoch;
            }
            Observer.EpochListener listener = observer.epochs();
            if (listener != null) {
                DoubleSupplier training = () -> 1 - (double) epochs.wrong(Integer.MAX_VALUE) / epochs.rows();
                listener.afterEpoch(epoch, limit, epochMistakes, heldOut, training, () -> unfinished(epoch, false));
            }
            if (reason == StopReason.EPOCH_LIMIT && epochMistakes == 0 && epochs.wrong(1) == 0) {
                reason = keptEpoch == epoch ? StopReason.CONVERGED : StopReason.EARLY_STOPPING;
            } else if (epoch - lastGain >= PATIENCE) {
                reason = StopReason.EARLY_STOPPING;
            }
        }
        History history = keptEpoch == 0 && start != null ? start.history() : history(keptEpoch, reason);
        TrainedModel model = new TrainedModel(spec, history, kept == null ? epochs.finish() : kept);
        boolean isLast = keptEpoch == mistakes.size();
        return new Outcome(model, List.copyOf(mistakes), () -> correctInTraining(model, isLast));
    }

    /** Returns whether the resumed model had converged, and gets all of these rows right. */
    private boolean startsConverged() {
        return start != null
                && split == null
                && start.history().stopReason() == StopReason.CONVERGED
                && start.spec().classes().size() == spec.classes().size()
                && epochs.wrong(1) == 0;
    }

    /** Counts the training rows that a model gets right. {@code isLast} says that it comes from the last epoch. */
    private int correctInTraining(TrainedModel model, boolean isLast) {
        if (model.history().stopReason() == StopReason.CONVERGED) {
            return epochs.rows();
        }
        return split == null || isLast
                ? epochs.rows() - epochs.wrong(Integer.MAX_VALUE)
                : correct(model, split.training());
    }

    private int correct(TrainedModel model, Examples examples) {
        return new Predictor(model).correct(examples, execution);
    }

    /**
     * Runs an epoch and returns its mistakes. After an epoch without any, the weights can no longer change, so the rows
     * are skipped and only the visit count advances.
     */
    private long runEpoch(int epoch, boolean followsCleanEpoch) {
        if (followsCleanEpoch) {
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
        return start == null ? 0 : start.history().epochs();
    }
}
