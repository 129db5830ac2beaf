package dev.perceptron.internal.train;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.score.Learned;
import dev.perceptron.learn.StopReason;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Runs epochs until the model has converged, has stopped improving on a hold-out, or reaches the epoch limit. */
public final class EpochLoop {
    /** Early stopping waits this many epochs for a gain on the hold-out. */
    private static final int PATIENCE = 5;

    /** Hears of each epoch, with the model's accuracy on the hold-out if there is one. */
    public interface Listener {
        void afterEpoch(int number, long mistakes, OptionalDouble heldOut);
    }

    /** The model that is kept, which is that of epoch {@code epoch} of this run, and the mistakes of all epochs. */
    public record Outcome(Learned learned, int epoch, StopReason reason, List<Long> mistakes) {}

    private EpochLoop() {}

    /**
     * Runs at most {@code limit} epochs after {@code earlier} ones, and keeps the last. Given a {@code holdOut}, which
     * measures a model's accuracy, it keeps the best on that, the later one on a tie.
     *
     * @param hasConverged whether training starts from a model that has converged on these rows
     */
    public static Outcome run(
            Epochs epochs,
            int earlier,
            int limit,
            boolean hasConverged,
            @Nullable ToDoubleFunction<Learned> holdOut,
            Listener listener) {
        List<Long> mistakes = new ArrayList<>();
        Learned kept = hasConverged ? epochs.snapshot(false) : null;
        int keptEpoch = 0;
        int lastGain = 0;
        double best = -1;
        boolean isClean = false;
        StopReason reason = StopReason.EPOCH_LIMIT;
        for (int epoch = 1; epoch <= limit && reason == StopReason.EPOCH_LIMIT; epoch++) {
            Workers.checkInterrupt();
            // After an epoch without mistakes, no later one can make any.
            if (isClean) {
                epochs.idle();
            }
            long made = isClean ? 0 : epochs.run(earlier + epoch - 1);
            mistakes.add(made);
            isClean = made == 0;
            OptionalDouble accuracy = OptionalDouble.empty();
            if (holdOut != null) {
                Learned learned = epochs.snapshot(false);
                accuracy = OptionalDouble.of(holdOut.applyAsDouble(learned));
                lastGain = accuracy.getAsDouble() > best ? epoch : lastGain;
                if (accuracy.getAsDouble() >= best) {
                    best = accuracy.getAsDouble();
                    kept = learned;
                    keptEpoch = epoch;
                }
            } else if (isClean && kept != null) {
                // The mean must not drift: a single longer run would have stopped where this one began.
                reason = StopReason.CONVERGED;
            } else {
                kept = null;
                keptEpoch = lastGain = epoch;
            }
            listener.afterEpoch(epoch, made, accuracy);
            if (reason == StopReason.EPOCH_LIMIT && isClean && epochs.wrong(1) == 0) {
                reason = keptEpoch == epoch ? StopReason.CONVERGED : StopReason.EARLY_STOPPING;
            } else if (epoch - lastGain >= PATIENCE) {
                reason = StopReason.EARLY_STOPPING;
            }
        }
        return new Outcome(kept == null ? epochs.finish() : kept, keptEpoch, reason, List.copyOf(mistakes));
    }
}
