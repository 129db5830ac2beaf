package dev.perceptron.internal.vector;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Gets vector routines compiled while a program has something else to do. Until then each vector operation allocates, and
 * takes about a hundred times as long.
 *
 * <p>HotSpot counts calls, so most calls here have nothing to do. But it lays out registers by how often it has seen each loop
 * pass, so the others are as long as real ones; short ones would halve the speed for good. It also forgets a queued method that is not being
 * called, so the calls go on, with pauses that leave the core to the compiler, until they allocate no more.
 */
public enum WarmUp {
    /** Two-class training on packed rows. */
    PACKED_SCORES,
    /** Two-class training on float rows. */
    FLOAT_SCORES,
    /** Blocks of dense rows against one plane. */
    ONE_PLANE,
    /** Blocks of dense rows against several planes. */
    MANY_PLANES,
    /** The error bound of a block in prediction. */
    BLOCK_BOUND,
    /** The error bound of one row, or of all rows by their peaks. */
    ROW_BOUND,
    /** Packed rows into floats. */
    UNPACK,
    /** The sizes of columns of floats. */
    PEAKS,
    /** Defined scores of dense rows. */
    DEFINED,
    /** Updates by packed rows whose columns share a divisor. */
    PACKED_UPDATES,
    /** Any other updates by dense rows. */
    FLOAT_UPDATES,
    /** The sums for the mean. */
    MEAN,
    /** One row against one plane. */
    ONE_ROW,
    /** Sparse or single rows against several planes. */
    ENTRIES,
    /** The dual form. */
    DUAL;

    /** HotSpot compiles a routine after 5,000 calls. */
    private static final int CALLS = 512;

    /** A vector operation that has run too seldom by then can stay boxed for good. */
    private static final int CALLS_PER_FULL_ONE = 128;

    /** About the scalar multiply-adds that fit in the time the JIT needs for one loop. */
    private static final long COST = 100_000_000;

    /** The same for what only the first loop needs: loading the Vector API, and compiling the plain Java behind it. */
    private static final long FIRST_COST = 300_000_000;

    private static final int PASSES = 24;
    private static final int MOST_ROUNDS = 300;
    private static final long PAUSE_NANOS = 5_000_000;

    /** Held during a warm-up. */
    private static final Object RUNNING = new Object();

    /** The loops that have been warmed up, or are about to be. */
    private static final Set<WarmUp> STARTED = ConcurrentHashMap.newKeySet();

    private static final Set<WarmUp> DONE = EnumSet.noneOf(WarmUp.class);

    /** For each loop, the work that its scalar twin has been given. */
    private static final Map<WarmUp, Double> SCALAR_WORK = new ConcurrentHashMap<>();

    /** Counts a job, and returns whether the work so far repays compiling those of its loops that are cold. */
    static boolean isRepaid(Set<WarmUp> loops, double work) {
        double cost = STARTED.isEmpty() ? FIRST_COST : 0;
        double least = Double.POSITIVE_INFINITY;
        for (WarmUp loop : loops) {
            if (!STARTED.contains(loop)) {
                cost += loop == MANY_PLANES || loop == DUAL ? 3 * COST : COST;
                double sum = SCALAR_WORK.getOrDefault(loop, 0.0) + work;
                SCALAR_WORK.put(loop, sum);
                least = Math.min(least, sum);
            }
        }
        return !loops.isEmpty() && least >= cost;
    }

    /** Runs a warm-up on a thread that ends by itself, or when it is interrupted. */
    public static Thread start(Runnable warmUp) {
        Thread thread = new Thread(warmUp, "perceptron-warm-up");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Returns true as soon as these loops allocate nothing, or false after about a second. */
    public static boolean run(Set<WarmUp> loops) {
        STARTED.addAll(loops);
        synchronized (RUNNING) {
            Set<WarmUp> cold = new HashSet<>(VectorSupport.OBSTACLE == null ? loops : Set.of());
            cold.removeAll(DONE);
            for (int round = 0;
                    round < MOST_ROUNDS
                            && !cold.isEmpty()
                            && !Thread.currentThread().isInterrupted();
                    round++) {
                cold = stillCold(VectorSupport.fastest(), cold);
                LockSupport.parkNanos(cold.isEmpty() ? 0 : PAUSE_NANOS);
            }
            // What stays cold is left to the real rows.
            DONE.addAll(loops);
            return cold.isEmpty();
        }
    }

    /** Returns the loops among {@code cold} whose full calls still allocate. Every branch of a routine is taken. */
    private static Set<WarmUp> stillCold(Routines routines, Set<WarmUp> cold) {
        DenseRoutines dense = routines.dense();
        int lanes = routines.lanes();
        float[] x = new float[PASSES * Routines.LINE];
        float[] y = new float[8 * Routines.TILE];
        double[] sums = new double[x.length];
        int[] zeros = new int[2 * x.length];
        int[] keys = new int[x.length];
        int[] columns = new int[PASSES / 2];
        int[] starts = {0, 8 * lanes, 16 * lanes, 24 * lanes, 32 * lanes};
        Visits visits = new Visits(new int[] {0, 1, 2, 3}, new int[] {0, 0, 0, 1}, 0);
        visits.bias = 1;
        Block block = new Block();
        block.values = x;
        Arrays.fill(block.lengths, PASSES * lanes);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Set<WarmUp> boxed = EnumSet.noneOf(WarmUp.class);
        for (WarmUp loop : cold) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int call = 0; call < CALLS; call++) {
                int full = call % CALLS_PER_FULL_ONE == 0 ? 1 : 0;
                int rare = call % (4 * CALLS_PER_FULL_ONE) == 0 ? 1 : 0;
                int length = full * PASSES * lanes - rare;
                visits.end = full * 4 - rare;
                block.count = full * Block.SHARING;
                switch (loop) {
                    case PACKED_SCORES -> routines.packed().skipClear(zeros, starts, y, 0, visits, 0);
                    case FLOAT_SCORES -> dense.skipClear(x, rare == 1 ? x.length / 3 + 1 : 5 * lanes, y, 0, visits, 0);
                    case ONE_PLANE, MANY_PLANES -> {
                        VectorBlockRoutines.onePlane(block, 0, x, 0);
                        VectorBlockRoutines.sumLanes(block, 0, full * Block.PLANES, y, 0);
                        if (loop == MANY_PLANES) {
                            VectorBlockRoutines.fivePlanes(block, 0, x, 0, 0, Block.PLANES);
                            routines.block().topTwo(x, x, full * PASSES, 1, keys);
                        }
                    }
                    case BLOCK_BOUND -> routines.block().absDots(block, 0, x, 0);
                    case ROW_BOUND -> dense.absDot(x, 0, x, 0, length);
                    case UNPACK -> routines.packed().unpack(zeros, 0, starts[full], y, 0);
                    case PEAKS -> dense.raisePeaks(x, rare * (x.length - 16 * lanes), 2 * lanes, 8 * full, zeros);
                    case DEFINED -> {
                        routines.block().widen(x, 0, sums, 0, length / 2);
                        routines.block().combineGroup(sums, PASSES, y, full + rare * lanes, sums, 0);
                    }
                    case PACKED_UPDATES -> routines.packed().axpy(1f, zeros, 0, starts[full], y, 0);
                    case FLOAT_UPDATES -> dense.addScaled(1f, x, 0, x, 0, y, 0, length);
                    case MEAN -> dense.addScaled(1.0, x, 0, x, 0, sums, 0, length / 2);
                    case ONE_ROW -> dense.dot(x, 0, y, 0, length);
                    case ENTRIES ->
                        routines.block().combine(zeros, 0, x, 0, PASSES, y, (3 * full - rare) * lanes, sums);
                    case DUAL -> {
                        dense.axpy(1.0, x, 0, sums, 0, length / 2);
                        routines.kernel().tileDots(zeros, x, 0, PASSES, zeros, y, full, 0);
                        routines.kernel().groupDots(columns, x, zeros, y, full + 4 * rare * lanes, 0);
                        routines.kernel().gaussian(1f, 1f, x, y, 0, length / 3);
                    }
                }
            }
            if (threads.getCurrentThreadAllocatedBytes() > before) {
                boxed.add(loop);
            }
        }
        return boxed;
    }
}
