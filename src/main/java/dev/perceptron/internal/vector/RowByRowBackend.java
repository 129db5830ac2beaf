package dev.perceptron.internal.vector;

import dev.perceptron.simd.Backend;
import java.util.Set;

/**
 * The routines for calls on single rows, none of which should wait for the compiler. They are scalar until the calls add
 * up to some work, and until another thread has then warmed the vector routines up. Safe from any thread.
 */
public final class RowByRowBackend {
    private static final long WORTH_WARMING = 20_000_000;

    private final Set<WarmUp> loops;
    private volatile Routines routines = Routines.SCALAR;

    /** Threads may lose each other's counts, which only delays the warm-up. */
    private long workLeft;

    public RowByRowBackend(Backend backend, Set<WarmUp> loops) {
        this.loops = loops;
        workLeft = backend == Backend.AUTO ? WORTH_WARMING : 0;
        if (backend == Backend.VECTOR) {
            routines = Backends.fastest(backend);
        }
    }

    /** Returns the routines for a call of {@code work} multiply-adds. */
    public Routines routines(long work) {
        if (workLeft > 0 && (workLeft -= work) <= 0) {
            WarmUp.start(() -> routines = WarmUp.run(loops) ? VectorSupport.fastest() : Routines.SCALAR);
        }
        return routines;
    }
}
