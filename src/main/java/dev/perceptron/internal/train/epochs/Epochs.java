package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.vector.Routines;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A way of running epochs (primal, dual or on a cluster), together with the state that it trains. */
public interface Epochs {
    int rows();

    /**
     * Runs an epoch, and returns its number of mistakes.
     *
     * @param epoch counted from 0, including the epochs of a resumed model
     * @param trace called with each row that causes an update
     * @param progress called, from any thread, with the fraction of a long epoch that is done
     */
    long run(int epoch, @Nullable IntConsumer trace, DoubleConsumer progress);

    /** Skips an epoch that is known to make no mistake. The visit count still advances, which moves the mean. */
    void idle();

    /** Returns how many training rows the current model gets wrong. May stop counting at {@code limit}. */
    int wrong(int limit);

    /**
     * Copies the current model. If {@code last} is set, the copy predicts with the last weights instead of their mean.
     */
    Learned snapshot(boolean last);

    /** Returns the final model, which may share this object's state. No epoch may run afterwards. */
    default Learned finish() {
        return snapshot(false);
    }

    /** Names the routines, the layout and the threads in use. */
    String path();

    static String path(Routines routines, String layout, int threads) {
        return routines.name() + ", " + layout + ", " + threads + (threads == 1 ? " thread" : " threads");
    }
}
