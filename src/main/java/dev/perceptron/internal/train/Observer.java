package dev.perceptron.internal.train;

import dev.perceptron.internal.model.TrainedModel;
import java.util.OptionalDouble;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows a fit.
 *
 * @param epochs hears of each epoch
 * @param updates hears of each update
 * @param progress hears what share of a long epoch is done
 */
public record Observer(@Nullable EpochListener epochs, @Nullable UpdateListener updates, DoubleConsumer progress) {
    public static final Observer NONE = new Observer(null, null, share -> {});

    /** The suppliers cost nothing unless called. */
    public interface EpochListener {
        void afterEpoch(
                int number,
                int limit,
                long mistakes,
                OptionalDouble heldOut,
                DoubleSupplier trainingAccuracy,
                Supplier<TrainedModel> model);
    }

    /** In an epoch, a row of the data caused an update, and left these weights. */
    public interface UpdateListener {
        void afterUpdate(int epoch, int row, TrainedModel model);
    }

    public boolean listens() {
        return epochs != null || updates != null;
    }

    /** Returns an observer that hears only of progress. */
    Observer deaf() {
        return new Observer(null, null, progress);
    }

    /** Returns an observer of a fit on some of the rows, which passes their numbers on as those among all. */
    Observer ofSubset(int[] members) {
        UpdateListener listener = updates;
        return listener == null
                ? this
                : new Observer(
                        epochs, (epoch, row, model) -> listener.afterUpdate(epoch, members[row], model), progress);
    }
}
