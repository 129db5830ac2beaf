package dev.perceptron.internal.vector;

import dev.perceptron.simd.Backend;
import java.util.Set;

/** Chooses between the scalar and the vector routines. */
public final class Backends {
    private Backends() {}

    /**
     * Returns the routines for a job of {@code work} multiply-adds, which runs some {@code loops}. {@link Backend#AUTO} stays
     * scalar until such jobs add up to the cost of compiling their vector loops, so it never loses more than that cost.
     */
    public static Routines routines(Backend backend, double work, Set<WarmUp> loops) {
        if (backend == Backend.AUTO && WarmUp.isRepaid(loops, work)) {
            WarmUp.run(loops);
            return VectorSupport.fastest();
        }
        return backend == Backend.VECTOR ? fastest(backend) : Routines.SCALAR;
    }

    /** Returns the routines for work without end. */
    public static Routines fastest(Backend backend) {
        if (backend == Backend.VECTOR && VectorSupport.OBSTACLE != null) {
            throw new UnsupportedOperationException("the vector backend is unavailable: " + VectorSupport.OBSTACLE);
        }
        return backend == Backend.SCALAR ? Routines.SCALAR : VectorSupport.fastest();
    }
}
