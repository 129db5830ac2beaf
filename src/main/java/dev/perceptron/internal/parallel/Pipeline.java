package dev.perceptron.internal.parallel;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Prepares items on other threads, while the caller fills the next ones and finishes the prepared ones in order. */
public final class Pipeline<T> implements AutoCloseable {
    private final int threads;
    private final Supplier<T> factory;
    private final Consumer<T> prepare;
    private final Deque<Future<T>> underWay = new ArrayDeque<>();
    private final Deque<T> idle = new ArrayDeque<>();
    private final List<Thread> started = new ArrayList<>();
    private @Nullable ExecutorService helpers;

    public Pipeline(int threads, Supplier<T> factory, Consumer<T> prepare) {
        this.threads = threads;
        this.factory = factory;
        this.prepare = prepare;
    }

    /** Returns an item to fill. It may be one that {@link #next} has returned. */
    public T blank() {
        return idle.isEmpty() ? factory.get() : idle.pop();
    }

    /** Has an item prepared; on this thread, if the caller is going to wait for it anyway. */
    public void submit(T item, boolean isAwaited) {
        FutureTask<T> task = new FutureTask<>(() -> prepare.accept(item), item);
        underWay.add(task);
        if (isAwaited || threads == 1) {
            task.run();
            return;
        }
        if (helpers == null) {
            helpers = Executors.newFixedThreadPool(threads, work -> {
                Thread helper = Workers.helper(work);
                started.add(helper);
                return helper;
            });
        }
        helpers.execute(task);
    }

    public boolean isEmpty() {
        return underWay.isEmpty();
    }

    /** Returns whether the next item is ready, or enough are under way to keep every thread busy. */
    public boolean isDue() {
        return underWay.size() > threads + 1
                || (!isEmpty() && underWay.element().isDone());
    }

    /** Waits for the oldest item, which is the caller's until the next {@link #blank}. */
    public T next() {
        try {
            idle.push(underWay.remove().get());
            return idle.element();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        } catch (ExecutionException e) {
            throw Workers.unchecked(Objects.requireNonNull(e.getCause()));
        }
    }

    @Override
    public void close() {
        if (helpers != null) {
            helpers.shutdownNow();
            Workers.end(started);
        }
    }
}
