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
 * Gets a vector routine compiled by calling it on a background thread, once its scalar form has done enough work. Until
 * C2 has compiled it, each vector operation allocates, and takes about a hundred times as long.
 *
 * <p>The work counts are updated without locks. Threads may lose updates or see a flag late, which only delays the
 * switch to the vector form.
 */
@SuppressWarnings("EnumOrdinal") // the arrays are read on every call of a routine
final class WarmUp {
    /**
     * No warm-up starts before the scalar routines together have done this many multiply-adds, which take about as long
     * as compiling would.
     */
    static final long MIN_TOTAL_WORK = 300_000_000;

    /** A scalar loop takes about half a second for this many multiply-adds, as does a warm-up on idle cores. */
    static final double WORK_WORTH_WAITING = 1e9;

    /** After that, a routine is warmed up once it has done this many multiply-adds itself. */
    private static final long MIN_ROUTINE_WORK = 2_000_000;

    /**
     * Small calls are sampled: one in this many is counted, with this weight, so that threads seldom write to the same
     * cache line.
     */
    private static final int SAMPLING = 64;

    /**
     * The pause between rounds, which frees the core for the compiler. The calls cannot simply stop, because HotSpot
     * drops a method from its compile queue if it is no longer being called.
     */
    private static final long PAUSE_NANOS = 5_000_000;

    /** A routine that still allocates after this many full rounds, which take half a minute or more, stays scalar. */
    private static final int MAX_ROUNDS = 1500;

    /** Where the JVM does not count allocation, a routine is taken to be compiled after this many full rounds. */
    private static final int UNMEASURED_ROUNDS = 90;

    /** A job waits for a warm-up for at most this many pauses, or two seconds. */
    private static final int MAX_WAITS = 400;

    private static final int ROUTINES = Routine.values().length;
    private static final boolean[] IS_WARM = new boolean[ROUTINES];
    private static final boolean[] IS_REQUESTED = new boolean[ROUTINES];
    private static final long[] WORK = new long[ROUTINES];
    private static long totalWork;

    /**
     * The routines being warmed up, with the number of full rounds that each has had. The warm-up thread lives until
     * this is empty.
     */
    private static final Map<Routine, Integer> COLD = new EnumMap<>(Routine.class);

    /**
     * The routines that are compiled. They are marked as warm together, once {@link #COLD} is empty, because each
     * switch makes the JVM recompile their callers.
     */
    private static final Set<Routine> COMPILED = EnumSet.noneOf(Routine.class);

    private WarmUp() {}

    /**
     * Returns whether a routine's vector form is compiled. If not, counts the {@code work} that its scalar form is
     * about to do.
     */
    static boolean isWarm(Routine routine, long work) {
        int i = routine.ordinal();
        int weight = work < MIN_ROUTINE_WORK / SAMPLING ? SAMPLING : 1;
        if (!IS_WARM[i]
                && !IS_REQUESTED[i]
                && (weight == 1 || ThreadLocalRandom.current().nextInt(SAMPLING) == 0)) {
            totalWork += weight * work;
            WORK[i] += weight * work;
            if (totalWork >= MIN_TOTAL_WORK && WORK[i] >= MIN_ROUTINE_WORK) {
                request(routine);
            }
        }
        return IS_WARM[i];
    }

    static synchronized boolean isPending(Routine routine) {
        return COLD.containsKey(routine) || (COMPILED.contains(routine) && !IS_WARM[routine.ordinal()]);
    }

    /** Requests a routine, and waits for it for a limited time. An interrupt ends the wait, and stays set. */
    static void await(Routine routine) {
        request(routine);
        for (int i = 0; i < MAX_WAITS && isPending(routine); i++) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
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
        List<Routine> cold = finishRound(Map.of());
        while (!cold.isEmpty()) {
            Map<Routine, Long> allocated = new EnumMap<>(Routine.class);
            for (Routine routine : cold) {
                DummyCalls dummy = dummies.computeIfAbsent(routine, key -> new DummyCalls());
                Runnable calls = dummy.callsOf(routine);
                long before = threads.getCurrentThreadAllocatedBytes();
                if (dummy.round(calls)) {
                    allocated.put(routine, before < 0 ? -1 : threads.getCurrentThreadAllocatedBytes() - before);
                }
            }
            cold = finishRound(allocated);
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    /**
     * Records the bytes that each routine allocated in a round (-1 if unknown), and returns the routines that need
     * another round. A routine that allocated nothing is compiled.
     */
    private static synchronized List<Routine> finishRound(Map<Routine, Long> allocated) {
        allocated.forEach((routine, bytes) -> {
            int rounds = COLD.merge(routine, 1, Integer::sum);
            if (bytes == 0 || (bytes < 0 && rounds == UNMEASURED_ROUNDS)) {
                COMPILED.add(routine);
            }
            if (COMPILED.contains(routine) || rounds == MAX_ROUNDS) {
                COLD.remove(routine);
            }
        });
        if (COLD.isEmpty()) {
            COMPILED.forEach(routine -> IS_WARM[routine.ordinal()] = true);
        }
        return List.copyOf(COLD.keySet());
    }
}
