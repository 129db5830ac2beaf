package dev.perceptron.internal.parallel;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A group of threads that run tasks: the calling thread, and helper threads that start on demand and stop on
 * {@link #close}. A thread that joins a task which no helper has started runs the task itself, so tasks can submit and
 * join further tasks without deadlock.
 */
public final class Workers implements AutoCloseable {

    /** A thread polls for this long before it sleeps, because waking it takes about as long. */
    private static final long SPIN_NANOS = 50_000;

    /** The task that tells a helper to stop. */
    private static final Runnable END = () -> {};

    /**
     * The threads that all instances share. An idle one is kept for a second, because starting a thread takes as long
     * as scoring thousands of rows.
     */
    private static final Executor THREADS =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), work -> {
                Thread thread = new Thread(null, work, "perceptron-worker", 0, false);
                thread.setDaemon(true);
                return thread;
            });

    private final int threads;

    /**
     * The number of helpers started. Each is in {@link #working} while it runs, and releases a permit of
     * {@link #stopped} when it ends.
     */
    private int started;

    private final Set<Thread> working = new HashSet<>();
    private final Semaphore stopped = new Semaphore(0);

    private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();

    /** The number of tasks not yet joined, which limits how many helpers are started. */
    private final AtomicInteger unjoined = new AtomicInteger();

    /** Allows up to {@code threads} threads, the caller's included. */
    public Workers(int threads) {
        this.threads = threads;
    }

    public int threads() {
        return threads;
    }

    public static int cores() {
        return Runtime.getRuntime().availableProcessors();
    }

    /** Returns how many threads to use for {@code work} multiply-adds: 1 if waking others would take longer. */
    public int threadsFor(double work) {
        return work < 1e6 ? 1 : threads;
    }

    /** Returns {@code threads}, reduced so that {@code bytes} per thread fit in an eighth of the heap; at least 1. */
    public static int threadsFittingHeap(int threads, double bytes) {
        return (int) Math.max(1, Math.min(threads, Runtime.getRuntime().maxMemory() / 8.0 / bytes));
    }

    /** Returns where part {@code part} starts when {@code total} things are cut into {@code parts} even parts. */
    public static int share(int total, int part, int parts) {
        return (int) ((long) total * part / parts);
    }

    /** Throws {@link CancellationException} if this thread has been interrupted, and leaves its flag set. */
    public static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("interrupted");
        }
    }

    /** Offers a task to the helpers. It must be passed to {@link #join}. */
    public <T> FutureTask<T> submit(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        if (threads > 1) {
            startHelpers(Math.min(threads - 1, unjoined.incrementAndGet()));
            queue.add(task);
        }
        return task;
    }

    private synchronized void startHelpers(int wanted) {
        for (; started < wanted; started++) {
            THREADS.execute(this::help);
        }
    }

    private void help() {
        try {
            synchronized (this) {
                working.add(Thread.currentThread());
            }
            Runnable task;
            do {
                spinUntil(() -> !queue.isEmpty());
                task = queue.take();
                task.run();
            } while (!END.equals(task));
        } catch (InterruptedException cancelled) {
            // The caller was interrupted, and is waiting in close.
        } finally {
            synchronized (this) {
                working.remove(Thread.currentThread());
            }
            stopped.release();
        }
    }

    private static void spinUntil(BooleanSupplier condition) {
        long end = condition.getAsBoolean() ? 0 : System.nanoTime() + SPIN_NANOS;
        while (!condition.getAsBoolean() && System.nanoTime() - end < 0) {
            Thread.onSpinWait();
        }
    }

    /** Returns the result of a submitted task, or throws what it threw. */
    public <T> T join(FutureTask<T> task) {
        queue.remove(task);
        task.run(); // does nothing if a helper has started it
        unjoined.decrementAndGet();
        spinUntil(task::isDone);
        try {
            return task.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) Objects.requireNonNull(e.getCause());
        }
    }

    /** Runs tasks 0 to {@code tasks - 1} on at most {@code maxThreads} threads, and returns when all are done. */
    public void forEach(int tasks, int maxThreads, IntConsumer task) {
        forEach(tasks, maxThreads, () -> task, IntConsumer::accept);
    }

    /**
     * Like {@link #forEach(int, int, IntConsumer)}, but gives each thread a scratch object from {@code newScratch}.
     * After a failure no further task starts. The exception of the lowest-numbered failed task is thrown, so the error
     * does not depend on the scheduling.
     */
    public <S> void forEach(int tasks, int maxThreads, Supplier<S> newScratch, ObjIntConsumer<S> task) {
        int parts = Math.min(Math.min(threads, maxThreads), tasks);
        AtomicInteger next = new AtomicInteger();
        SortedMap<Integer, RuntimeException> failures = Collections.synchronizedSortedMap(new TreeMap<>());
        Callable<Boolean> loop = () -> {
            int i = next.getAndIncrement();
            try {
                if (i < tasks) {
                    S scratch = newScratch.get();
                    for (; i < tasks; i = next.getAndIncrement()) {
                        checkInterrupt();
                        task.accept(scratch, i);
                    }
                }
            } catch (RuntimeException e) {
                failures.put(i, e);
            } finally {
                next.set(tasks);
            }
            return true;
        };
        List<FutureTask<Boolean>> helperTasks = new ArrayList<>();
        while (helperTasks.size() + 1 < parts) {
            helperTasks.add(submit(loop));
        }
        join(localTask(loop));
        helperTasks.forEach(this::join);
        if (!failures.isEmpty()) {
            throw Objects.requireNonNull(failures.get(failures.firstKey()));
        }
    }

    /**
     * Runs jobs on at most {@code maxThreads} threads, and passes their results to {@code finish} in order.
     * {@code jobs} is called with 0, 1 and so on until it returns null. Both {@code jobs} and {@code finish} are called
     * on the calling thread. At most {@code maxThreads + 2} results exist at once.
     */
    public <T> void mapInOrder(int maxThreads, IntFunction<@Nullable Callable<T>> jobs, Consumer<T> finish) {
        int depth = Math.min(maxThreads, threads) > 1 ? Math.min(maxThreads, threads) + 2 : 1;
        Deque<FutureTask<T>> pending = new ArrayDeque<>();
        int count = 0;
        boolean hasMore = true;
        try {
            while (hasMore || !pending.isEmpty()) {
                checkInterrupt();
                if (hasMore && pending.size() < depth) {
                    Callable<T> job = jobs.apply(count++);
                    hasMore = job != null;
                    if (job != null) {
                        pending.add(pending.isEmpty() ? localTask(job) : submit(job));
                    }
                } else {
                    // While a helper is running the oldest job, this thread runs later ones.
                    pending.stream()
                            .takeWhile(task -> !pending.element().isDone())
                            .forEach(FutureTask::run);
                    finish.accept(join(pending.remove()));
                }
            }
        } finally {
            queue.removeAll(pending);
        }
    }

    /** Returns a task that is not queued for the helpers, so this thread runs it when it joins it. */
    private <T> FutureTask<T> localTask(Callable<T> work) {
        unjoined.incrementAndGet();
        return new FutureTask<>(work);
    }

    /** Stops the helpers and waits for them. If the caller is interrupted, it interrupts them too. */
    @Override
    public void close() {
        int helpers;
        synchronized (this) {
            unjoined.set(Integer.MIN_VALUE / 2); // keeps any further helper from starting
            helpers = started;
            started = 0;
        }
        queue.clear();
        queue.addAll(Collections.nCopies(helpers, END));
        spinUntil(() -> stopped.availablePermits() == helpers);
        try {
            stopped.acquire(helpers);
        } catch (InterruptedException e) {
            synchronized (this) {
                working.forEach(Thread::interrupt);
            }
            stopped.acquireUninterruptibly(helpers);
            Thread.currentThread().interrupt();
        }
    }
}
