package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.simd.Backend;

/**
 * How a job runs. None of this changes a result.
 *
 * @param layout the layout that was asked for
 */
public record Execution(Workers workers, Routines routines, Layout layout) implements AutoCloseable {
    /** Runs on at most {@code threads} threads, and leaves the routines and the layout to the library. */
    public static Execution on(int threads) {
        return new Execution(new Workers(threads), new Routines(Backend.AUTO), Layout.AUTO);
    }

    public Execution in(Layout other) {
        return new Execution(workers, routines, other);
    }

    /** Returns an execution with threads of its own, which must be closed separately. */
    public Execution withThreads(int threads) {
        return new Execution(new Workers(threads), routines, layout);
    }

    @Override
    public void close() {
        workers.close();
    }
}
