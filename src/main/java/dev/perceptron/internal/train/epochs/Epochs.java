package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.vector.Routines;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One kind of epoch, with the state that it trains. */
public interface Epochs {
    int rows();

    /**
     * Runs epoch {@code number}, counted from 0 over the model's whole life, and returns its mistakes.
     *
     * @param trace hears of each row that causes an update
     * @param progress hears, from any thread, what share of a long epoch is done
     */
    long run(int number, @Nullable IntConsumer trace, DoubleConsumer progress);

    /** Counts an epoch that is known to make no mistake, which only moves the mean. */
    void idle();

    /** Returns how many training rows the model as it stands gets wrong; may stop counting at {@code enough}. */
    int wrong(int enough);

    /** Copies the model as it stands, or with {@code last} its last weights in place of their mean. */
    Learned snapshot(boolean last);

    /** Hands over the model as it stands, after which no epoch may run. */
    default Learned finish() {
        return snapshot(false);
    }

    /** Names the routines, the layout and the threads in use. */
    String path();

    static String path(Routines routines, String layout, int threads) {
        return routines.name() + ", " + layout + ", " + threads + (threads == 1 ? " thread" : " threads");
    }
}
