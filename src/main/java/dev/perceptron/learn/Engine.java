package dev.perceptron.learn;

import dev.perceptron.rows.Planes;
import java.util.function.Function;
import java.util.function.IntConsumer;

/** Runs the epochs of one training run, in the primal or the dual form. */
sealed interface Engine permits LinearEngine, DualEngine {
    int rows();

    /** Runs epoch {@code number}, counted from 0 over the model's whole life, and returns its mistakes. */
    long epoch(int number);

    /** Counts an epoch that is known to make no mistake, which only moves the mean. */
    void idle();

    /** Returns how many training rows the model as it stands gets wrong; may stop counting at {@code enough}. */
    int wrong(int enough);

    /** Copies the model as it stands, or with {@code last} its last weights in place of their mean. */
    Function<History, Model> snapshot(boolean last);

    /** Names the loops, the layout and the threads in use. */
    String path();

    /** Makes {@code rule} tell {@code listener} of each row that it updates on. */
    static <P extends Planes> RowRule<P> traced(RowRule<P> rule, IntConsumer listener) {
        return (planes, row, label, weight, visits) -> {
            int mistakes = rule.visit(planes, row, label, weight, visits);
            if (mistakes > 0) {
                listener.accept(row);
            }
            return mistakes;
        };
    }
}
