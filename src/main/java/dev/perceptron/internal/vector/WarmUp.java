package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.LINE;
import static dev.perceptron.internal.vector.Routines.TILE;

import com.sun.management.ThreadMXBean;
import dev.perceptron.internal.parallel.Workers;
import java.lang.management.ManagementFactory;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Gets the vector loops compiled while a program has something else to wait for. Until then each vector operation
 * allocates, and takes about a hundred times as long.
 *
 * <p>HotSpot counts calls, so most calls here have nothing to do, and the few others are just long enough to enter every
 * loop. It also forgets a queued method that is not being called, so the calls go on, with pauses that leave the core to
 * the compiler, until they allocate no more.
 */
public enum WarmUp {
    /** Scores of packed rows on one plane. */
    PACKED_SCORES,
    /** Scores of float rows on one plane. */
    FLOAT_SCORES,
    /** Scores of dense rows on several planes. */
    MANY_SCORES,
    /** Updates by packed rows whose columns share a divisor. */
    PACKED_UPDATES,
    /** Any other updates by dense rows. */
    FLOAT_UPDATES,
    /** The sums for the mean. */
    MEAN,
    /** The dual form. */
    DUAL;

    // Under 60,000 passes in all, so that the calling loop stays interpreted. Compiled, it would take the routines
    // in, and they would never be compiled by themselves.
    private static final int CALLS = 512;
    private static final int MOST_ROUNDS = 110;
    private static final long PAUSE_NANOS = 5_000_000;

    /**
     * HotSpot trusts a method's profile from 1,000 calls on, and compiles a routine after 5,000. A vector operation that
     * has run less by then can stay boxed for good, so one call in this many is a full one.
     */
    private static final int CALLS_PER_FULL_ONE = 5;

    /** The packed loops get by on fewer, as they repeat their operations. */
    private static final int PACKED_CALLS_PER_FULL_ONE = 20;

    /** Held during a warm-up. */
    private static final Object RUNNING = new Object();

    private static final long LONGEST_DELAY_NANOS = 120_000_000;

    /** What the latest trainer or model will run; before there is one, what the default options run. */
    private static volatile Set<WarmUp> expected = EnumSet.complementOf(EnumSet.of(PACKED_UPDATES, DUAL));

    /** Says which loops are likely to meet the next file. Compiling each takes about 30 ms. */
    public static void expect(Set<WarmUp> loops) {
        expected = loops;
    }

    /** Warms the expected loops up on a thread that ends by itself, or when it is interrupted. */
    public static Thread startBesideReading(long fileBytes) {
        Thread thread = new Thread(
                () -> {
                    if (!expected.isEmpty() && VectorSupport.OBSTACLE == null) {
                        // A long read leaves time to spare, so the reader's own code goes to the compiler first.
                        LockSupport.parkNanos(Math.min(fileBytes, LONGEST_DELAY_NANOS));
                        run(expected);
                    }
                },
                "perceptron-warm-up");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Ends a warm-up early. */
    public static void stop(Thread warmUp) {
        Workers.end(List.of(warmUp));
    }

    /** Returns true as soon as these loops allocate nothing, or false after about a second. */
    public static boolean run(Set<WarmUp> loops) {
        synchronized (RUNNING) {
            for (int round = 0; round < MOST_ROUNDS && !Thread.currentThread().isInterrupted(); round++) {
                if (VectorSupport.OBSTACLE != null || allocatedByCalls(VectorSupport.FASTEST, loops) == 0) {
                    return true;
                }
                LockSupport.parkNanos(PAUSE_NANOS);
            }
            return false;
        }
    }

    /** Returns the fastest loops once no warm-up is running: real rows would only slow it down, and fill the heap. */
    static Routines awaited() {
        synchronized (RUNNING) {
            return VectorSupport.FASTEST;
        }
    }

    private static long allocatedByCalls(Routines routines, Set<WarmUp> loops) {
        float[] x = new float[2 * TILE];
        float[] y = new float[2 * TILE];
        double[] sums = new double[2 * TILE];
        int[] zeros = new int[LINE];
        int[] columns = {0, 1};
        int lanes = routines.lanes();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int call = 0; call < CALLS; call++) {
            int full = call % CALLS_PER_FULL_ONE == 0 ? 1 : 0;
            int length = full * (lanes + 1);
            int words = call % PACKED_CALLS_PER_FULL_ONE == 0 ? LINE : 0;
            if (loops.contains(PACKED_SCORES)) {
                routines.dotPacked(zeros, 0, words, x, 0);
            }
            if (loops.contains(FLOAT_SCORES)) {
                routines.dotStreamed(x, 0, y, 0, full * LINE);
            }
            if (loops.contains(MANY_SCORES)) {
                routines.dots(x, 0, LINE, y, 0, 0, full, sums, sums);
            }
            if (loops.contains(PACKED_UPDATES)) {
                routines.axpyPacked(1f, zeros, 0, words, y, 0);
            }
            if (loops.contains(FLOAT_UPDATES)) {
                routines.axpy(1f, x, 0, y, 0, length);
                routines.scaleTwice(x, 0, x, y, 0, length);
            }
            if (loops.contains(MEAN) || loops.contains(DUAL)) {
                routines.axpy(1.0, x, 0, sums, 0, length);
            }
            if (loops.contains(DUAL)) {
                routines.tileDots(columns, x, 0, 1 + call % 2, 1, zeros, y, full, 0);
                routines.gaussian(1f, 1f, x, y, 0, full);
            } else {
                routines.absDot(x, 0, x, words > 0 ? lanes + 1 : 0);
                routines.unpack(zeros, 0, words, y, 0);
            }
        }
        return threads.getCurrentThreadAllocatedBytes() - before;
    }
}
