package dev.perceptron.internal.vector;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Has a vector routine compiled in the background, once its scalar form has done enough work. Until then each vector operation allocates,
 * and takes about a hundred times as long.
 *
 * <p>The counts are updated without locks. Threads may lose each other's counts or see a flag late, which only delays the changeover.
 */
@SuppressWarnings("EnumOrdinal") // the arrays are read on every call of a routine
final class WarmUp {
    /** No routine is compiled before the scalar ones have done this many multiply-adds, which take about as long as compiling would. */
    static final long WORK_IN_ALL = 300_000_000;

    /** After that, a routine is compiled once it has done this many itself. */
    private static final long WORK_OF_ONE = 2_000_000;

    /** One in this many small calls is counted for all, so that threads seldom write to the same cache line. */
    private static final int SAMPLING = 64;

    /** Pauses leave the core to the compiler. The calls must go on, because HotSpot drops a queued method that is not being called. */
    private static final long PAUSE_NANOS = 5_000_000;

    /** A routine that still allocates after this many rounds, which take half a minute or more, stays scalar. */
    private static final int MOST_ROUNDS = 6000;

    /** Where the JVM does not count allocation, a routine is taken to be compiled after this many rounds. */
    private static final int UNMEASURED_ROUNDS = 300;

    private static final int ROUTINES = Routine.values().length;
    private static final boolean[] IS_WARM = new boolean[ROUTINES];
    private static final boolean[] IS_REQUESTED = new boolean[ROUTINES];
    private static final long[] WORK = new long[ROUTINES];
    private static long totalWork;

    /** The routines being warmed up, with the rounds that each has had. A thread runs for as long as there are any. */
    private static final Map<Routine, Integer> COLD = new EnumMap<>(Routine.class);

    /** Routines change over together once none is cold, because each changeover makes the JVM compile their callers anew. */
    private static final Set<Routine> COMPILED = EnumSet.noneOf(Routine.class);

    private WarmUp() {}

    /** Returns whether a routine's vector form is compiled. If not, counts the {@code work} that its scalar form is about to do. */
    static boolean isWarm(Routine routine, long work) {
        int i = routine.ordinal();
        int weight = work < WORK_OF_ONE / SAMPLING ? SAMPLING : 1;
        if (!IS_WARM[i]
                && !IS_REQUESTED[i]
                && (weight == 1 || ThreadLocalRandom.current().nextInt(SAMPLING) == 0)) {
            totalWork += weight * work;
            WORK[i] += weight * work;
            if (totalWork >= WORK_IN_ALL && WORK[i] >= WORK_OF_ONE) {
                request(routine);
            }
        }
        return IS_WARM[i];
    }

    static synchronized boolean isPending(Routine routine) {
        return COLD.containsKey(routine) || (COMPILED.contains(routine) && !IS_WARM[routine.ordinal()]);
    }

    static boolean hasWarmedAny() {
        return !Arrays.equals(IS_WARM, new boolean[ROUTINES]);
    }

    /** Starts to warm a routine up, and returns at once. */
    private static synchronized void request(Routine routine) {
        if (!IS_REQUESTED[routine.ordinal()]) {
            IS_REQUESTED[routine.ordinal()] = true;
            COLD.put(routine, 0);
            if (COLD.size() == 1) {
                // A platform thread, whose allocation can be counted whatever kind of thread the caller is.
                Thread thread = new Thread(null, WarmUp::run, "perceptron-warm-up", 0, false);
                thread.setDaemon(true);
                thread.start();
            }
        }
    }

    private static void run() {
        if (VectorSupport.OBSTACLE != null) {
            synchronized (WarmUp.class) {
                COLD.clear();
            }
            return;
        }
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Map<Routine, DummyCalls> dummies = new EnumMap<>(Routine.class);
        for (List<Routine> cold = next(Map.of()); !cold.isEmpty(); ) {
            Map<Routine, Long> allocated = new EnumMap<>(Routine.class);
            for (Routine routine : cold) {
                DummyCalls dummy = dummies.computeIfAbsent(routine, key -> new DummyCalls());
                Runnable call = dummy.callOf(routine);
                long before = threads.getCurrentThreadAllocatedBytes();
                dummy.round(call);
                allocated.put(routine, before < 0 ? -1 : threads.getCurrentThreadAllocatedBytes() - before);
            }
            cold = next(allocated);
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    /** Takes the bytes that each routine allocated in a round, or -1 if unknown, and returns the routines that need another. */
    private static synchronized List<Routine> next(Map<Routine, Long> allocated) {
        allocated.forEach((routine, bytes) -> {
            int rounds = COLD.merge(routine, 1, Integer::sum);
            if (bytes == 0 || (bytes < 0 && rounds == UNMEASURED_ROUNDS)) {
                COMPILED.add(routine);
            }
            if (COMPILED.contains(routine) || rounds == MOST_ROUNDS) {
                COLD.remove(routine);
            }
        });
        if (COLD.isEmpty()) {
            COMPILED.forEach(routine -> IS_WARM[routine.ordinal()] = true);
        }
        return List.copyOf(COLD.keySet());
    }
}
