package dev.perceptron.internal.train;

import dev.perceptron.internal.model.TrainedModel;
import java.util.OptionalDouble;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The callbacks that report on a fit while it runs.
 *
 * @param epochs called after each epoch
 * @param updates called after each update
 * @param progress called with the fraction of a long epoch that is done
 */
public record Observer(@Nullable EpochListener epochs, @Nullable UpdateListener updates, DoubleConsumer progress) {
    public static final Observer NONE = new Observer(null, null, share -> {});

    /** Called after each epoch. The training accuracy and the model are computed only if their suppliers are called. */
    public interface EpochListener {
        void afterEpoch(
                int number,
                int limit,
                long mistakes,
                OptionalDouble heldOut,
                DoubleSupplier trainingAccuracy,
                Supplier<TrainedModel> model);
    }

    /** Called after a row has caused an update, with the model as that update left it. */
    public interface UpdateListener {
        void afterUpdate(int epoch, int row, TrainedModel model);
    }

    boolean hasListeners() {
        return epochs != null || updates != null;
    }

    /** Returns this observer without its epoch and update listeners. */
    Observer progressOnly() {
        return new Observer(null, null, progress);
    }

    /** Returns an observer for a fit on a subset of the rows, which reports row i as row {@code members[i]}. */
    Observer ofSubset(int[] members) {
        UpdateListener listener = updates;
        return listener == null
                ? this
                : new Observer(
                        epochs, (epoch, row, model) -> listener.afterUpdate(epoch, members[row], model), progress);
    }
}
