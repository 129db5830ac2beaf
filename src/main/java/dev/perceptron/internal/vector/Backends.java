package dev.perceptron.internal.vector;

import dev.perceptron.simd.Backend;
import java.util.concurrent.atomic.AtomicLong;

/** Chooses between the scalar and the vector routines. */
public final class Backends {
    public static final Routines SCALAR = ScalarRoutines.INSTANCE;

    /** About the scalar multiply-adds that fit in the time the JIT needs to compile the vector routines. */
    private static final long WARM_UP_COST = 300_000_000;

    private static final AtomicLong WORK_SO_FAR = new AtomicLong();

    private Backends() {}

    /**
     * Returns the routines for a job of {@code work} multiply-adds. {@link Backend#AUTO} stays scalar until the jobs of
     * this process add up to the cost of compiling the vector routines, so it never loses more than that cost.
     */
    public static Routines routines(Backend backend, double work) {
        if (backend == Backend.VECTOR && VectorSupport.OBSTACLE != null) {
            throw new UnsupportedOperationException("the vector backend is unavailable: " + VectorSupport.OBSTACLE);
        }
        boolean vector = backend == Backend.AUTO
                ? WORK_SO_FAR.addAndGet((long) Math.min(work, WARM_UP_COST)) >= WARM_UP_COST
                : backend == Backend.VECTOR;
        return vector ? WarmUp.awaited() : SCALAR;
    }
}
