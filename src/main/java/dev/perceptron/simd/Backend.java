package dev.perceptron.simd;

import dev.perceptron.internal.vector.VectorSupport;
import java.util.Optional;

/** Which inner loops run. The choice changes the time, never a model or a prediction. */
public enum Backend {
    /** Vector loops if the JVM runs them well and there is enough work to justify compiling them, else scalar ones. */
    AUTO,
    /** Plain loops. */
    SCALAR,
    /** Vector API loops; an error on a JVM that lacks them or would run them slowly. */
    VECTOR;

    /** Returns why this JVM cannot run {@link #VECTOR} and what to do about it, or nothing if it can. */
    public static Optional<String> vectorObstacle() {
        return Optional.ofNullable(VectorSupport.OBSTACLE);
    }
}
