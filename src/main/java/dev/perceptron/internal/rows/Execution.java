package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.simd.Backend;

/**
 * The threads, routines and row layout that a job uses. They affect its speed, but never its result.
 *
 * @param layout the requested layout, which may be {@link Layout#AUTO}
 */
public record Execution(Workers workers, Routines routines, Layout layout) implements AutoCloseable {
    /** Returns an execution with at most {@code threads} threads, and automatic routines and layout. */
    public static Execution on(int threads) {
        return new Execution(new Workers(threads), new Routines(Backend.AUTO), Layout.AUTO);
    }

    public Execution in(Layout newLayout) {
        return new Execution(workers, routines, newLayout);
    }

    /** Returns a copy with new workers, which must be closed separately. */
    public Execution withThreads(int threads) {
        return new Execution(new Workers(threads), routines, layout);
    }

    @Override
    public void close() {
        workers.close();
    }
}
