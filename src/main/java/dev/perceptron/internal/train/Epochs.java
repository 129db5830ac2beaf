package dev.perceptron.internal.train;

import dev.perceptron.internal.score.Learned;
import dev.perceptron.internal.vector.Routines;

/** One kind of epoch, with the state that it trains. {@link EpochLoop} runs any of them. */
public interface Epochs {
    int rows();

    /** Runs epoch {@code number}, counted from 0 over the model's whole life, and returns its mistakes. */
    long run(int number);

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
