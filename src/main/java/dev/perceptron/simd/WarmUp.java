package dev.perceptron.simd;

import static dev.perceptron.simd.Routines.BLOCK_WORDS;
import static dev.perceptron.simd.Routines.TILE;

import java.util.concurrent.locks.LockSupport;

/**
 * Gets the vector loops compiled while a program has something else to wait for. Until then each vector operation
 * allocates, and takes about a hundred times as long.
 *
 * <p>HotSpot counts calls, so most calls here have nothing to do, and the few others are just long enough to enter every
 * loop. It also forgets a queued method that is not being called, so the calls go on, with pauses that leave the core to
 * the compiler, until they have become fast.
 */
public enum WarmUp {
    /** Two classes of packed rows. */
    PACKED,
    /** Any dense rows in the primal form. */
    DENSE,
    /** The dual form. */
    DUAL;

    private static final int CALLS = 1024;

    /** Much rarer, and the compiler takes the loops for cold and leaves their vectors boxed. */
    private static final int CALLS_PER_FULL_ONE = 6;

    private static final int MOST_ROUNDS = 40;
    private static final long PAUSE_NANOS = 12_000_000;
    private static final long COMPILED_NANOS_PER_CALL = 150;

    /** Held during a warm-up. */
    private static final Object RUNNING = new Object();

    /** Returns when the loops are compiled, or after about a second; at once if there is no vector backend. */
    public void run() {
        synchronized (RUNNING) {
            Calls calls = new Calls(VectorSupport.FASTEST);
            for (int round = 0; round < MOST_ROUNDS && VectorSupport.OBSTACLE == null && !isFast(calls); round++) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    /** Returns the fastest loops once no warm-up is running: real rows would only slow it down, and fill the heap. */
    static Routines awaited() {
        synchronized (RUNNING) {
            return VectorSupport.FASTEST;
        }
    }

    private boolean isFast(Calls calls) {
        long start = System.nanoTime();
        for (int call = 0; call < CALLS; call++) {
            calls.make(this, call % CALLS_PER_FULL_ONE == 0 ? 1 : 0);
        }
        return System.nanoTime() - start < CALLS * COMPILED_NANOS_PER_CALL;
    }

    private static final class Calls {
        private final Routines routines;
        private final float[] x = new float[2 * TILE];
        private final float[] y = new float[2 * TILE];
        private final double[] sums = new double[2 * TILE];
        private final int[] zeros = new int[BLOCK_WORDS];

        Calls(Routines routines) {
            this.routines = routines;
        }

        /** Calls each routine once, with something to do if {@code full} is 1. */
        void make(WarmUp kind, int full) {
            int length = full * (routines.lanes() + 1);
            switch (kind) {
                case PACKED -> {
                    routines.dotPacked(zeros, 0, full * BLOCK_WORDS, x, 0);
                    routines.axpyPacked(1f, zeros, 0, full * BLOCK_WORDS, y, 0);
                    routines.absDot(x, 0, x, length);
                    routines.unpack(zeros, 0, full * BLOCK_WORDS, y, 0);
                }
                case DENSE -> {
                    routines.dots(x, 0, 2 * BLOCK_WORDS, y, 0, 0, full, sums);
                    routines.dot(x, 0, y, 0, 5 * length);
                    routines.unpack(zeros, 0, full * BLOCK_WORDS, y, 0);
                    routines.axpy(1f, x, 0, y, 0, length);
                    routines.axpy(1.0, x, 0, sums, 0, length);
                    routines.scaleTwice(x, 0, x, y, 0, length);
                    routines.absDot(x, 0, x, length);
                }
                case DUAL -> {
                    routines.tileDots(zeros, x, 0, 2, zeros, x, full, y);
                    routines.gaussian(1f, 1f, x, y, full);
                    routines.axpy(1.0, x, 0, sums, 0, length);
                }
            }
        }
    }
}
