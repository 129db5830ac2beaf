package dev.perceptron.internal.parallel;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/** Runs numbered tasks on the calling thread and its helpers. Helpers start on demand, and end with {@link #close}. */
public final class Workers implements AutoCloseable {
    private final DoubleConsumer progress;
    private final int threads;
    private final List<Thread> helpers = new ArrayList<>();
    private final Semaphore started = new Semaphore(0);
    private final Semaphore finished = new Semaphore(0);
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private Runnable job = () -> {};

    /** Allows up to {@code threads} threads, the caller's included. */
    public Workers(int threads) {
        this(threads, share -> {});
    }

    /** Also tells {@code progress}, one call at a time, how far a long job has come. */
    public Workers(int threads, DoubleConsumer progress) {
        this.progress = progress;
        this.threads = threads;
    }

    /** Throws {@link CancellationException} if this thread has been interrupted, and leaves its flag set. */
    public static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("interrupted");
        }
    }

    /** Lets numbered tasks finish in their order. The failure that is thrown is that of the first task to have one. */
    private static final class Turns {
        private int next;
        private boolean hasFailed;

        void take(int task, Runnable prepare, Runnable finish) {
            boolean isDone = false;
            try {
                try {
                    prepare.run();
                } catch (RuntimeException e) {
                    if (await(task)) {
                        throw e;
                    }
                }
                if (await(task)) {
                    finish.run();
                    isDone = true;
                }
            } finally {
                pass(isDone);
            }
        }

        /** Returns false if a task has failed. */
        private synchronized boolean await(int task) {
            while (next != task && !hasFailed) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    checkInterrupt();
                }
            }
            return !hasFailed;
        }

        private synchronized void pass(boolean isDone) {
            next++;
            hasFailed |= !isDone;
            notifyAll();
        }
    }

    /** Returns the most threads that work at once. */
    public int threads() {
        return threads;
    }

    /** Says, from any thread, what share of the current job is done. */
    public void report(double share) {
        synchronized (progress) {
            progress.accept(share);
        }
    }

    /** Returns where part {@code part} starts when {@code total} things are cut into {@code parts} even parts. */
    public static int share(int total, int part, int parts) {
        return (int) ((long) total * part / parts);
    }

    public static int cores() {
        return Runtime.getRuntime().availableProcessors();
    }

    /** Returns how many of {@code threads} threads repay their waking, for {@code work} multiply-adds. */
    public static int worthwhile(int threads, double work) {
        return work < 1e6 ? 1 : threads;
    }

    /** Returns how many of {@code threads} threads fit an eighth of the heap with {@code bytes} each; at least one. */
    public static int affordable(int threads, double bytes) {
        return (int) Math.max(1, Math.min(threads, Runtime.getRuntime().maxMemory() / 8.0 / bytes));
    }

    /** Runs tasks 0 up to {@code tasks}, and returns when all are done. A failure in any is thrown here. */
    public void run(int tasks, IntConsumer task) {
        run(tasks, threads, () -> task, IntConsumer::accept);
    }

    /** Does the same on at most {@code most} threads, each of which gets its own working space from {@code space}. */
    public <S> void run(int tasks, int most, Supplier<S> space, ObjIntConsumer<S> task) {
        int wanted = Math.max(0, Math.min(Math.min(threads, most), tasks) - 1);
        while (helpers.size() < wanted) {
            Thread helper = helper(this::help);
            helper.start();
            helpers.add(helper);
        }
        AtomicInteger next = new AtomicInteger();
        job = () -> {
            S own = null;
            // A task that has been taken is always run, since others may wait for it.
            while (next.get() < tasks && failure.get() == null) {
                checkInterrupt();
                own = own == null ? space.get() : own;
                int i = next.getAndIncrement();
                if (i < tasks) {
                    task.accept(own, i);
                }
            }
        };
        started.release(wanted);
        job.run();
        try {
            // A helper that has not woken yet has nothing left to do, and is not waited for.
            finished.acquire(wanted - started.drainPermits());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            checkInterrupt();
        }
        Throwable thrown = failure.get();
        if (thrown != null) {
            throw unchecked(thrown);
        }
    }

    static Thread helper(Runnable work) {
        Thread helper = new Thread(work, "perceptron-worker");
        helper.setDaemon(true);
        return helper;
    }

    /** Passes on what a task threw. */
    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return (RuntimeException) thrown;
    }

    /**
     * Runs {@code prepare} on the tasks side by side, and {@code finish} on each in turn, on the thread that prepared it.
     * No more tasks than threads are under way at once.
     */
    public static <S> void runInOrder(
            int threads, int tasks, Supplier<S> space, ObjIntConsumer<S> prepare, ObjIntConsumer<S> finish) {
        Turns turns = new Turns();
        try (Workers workers = new Workers(threads)) {
            workers.run(
                    tasks,
                    threads,
                    space,
                    (own, task) -> turns.take(task, () -> prepare.accept(own, task), () -> finish.accept(own, task)));
        }
    }

    private void help() {
        while (true) {
            try {
                started.acquire();
                job.run();
            } catch (InterruptedException closed) {
                return;
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
            finished.release();
        }
    }

    @Override
    public void close() {
        end(helpers);
    }

    /** Interrupts threads and waits for their end, even if the caller is interrupted. */
    public static void end(List<Thread> helpers) {
        boolean interrupted = false;
        for (Thread helper : helpers) {
            helper.interrupt();
        }
        for (Thread helper : helpers) {
            while (helper.isAlive()) {
                try {
                    helper.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
