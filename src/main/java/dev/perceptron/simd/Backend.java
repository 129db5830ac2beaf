package dev.perceptron.simd;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Which inner loops run. The choice changes the time, never a model or a prediction. */
public enum Backend {
    /** Vector loops where they pay, else scalar ones. */
    AUTO,
    /** Plain loops. */
    SCALAR,
    /** Vector API loops; an error on a JVM that lacks them or would run them slowly. */
    VECTOR;

    /** About the scalar multiply-adds that fit in the time the JIT needs to compile the vector loops. */
    private static final long WARM_UP_COST = 300_000_000;

    private static final AtomicLong WORK_SO_FAR = new AtomicLong();

    /** Returns why this JVM cannot run {@link #VECTOR} and what to do about it, or nothing if it can. */
    public static Optional<String> vectorObstacle() {
        return Optional.ofNullable(VectorSupport.OBSTACLE);
    }

    /** Returns whether a job of {@code work} multiply-adds repays compiling the vector loops in a fresh JVM. */
    public static boolean repaysWarmUp(double work) {
        return work >= WARM_UP_COST;
    }

    /**
     * Returns the loops for a job of {@code work} multiply-adds. {@link #AUTO} stays scalar until the jobs of this
     * process add up to the cost of compiling the vector loops, so it never loses more than that cost.
     *
     * @throws UnsupportedOperationException for {@link #VECTOR}, if there is a {@link #vectorObstacle()}
     */
    public Routines routines(double work) {
        return switch (this) {
            case SCALAR -> ScalarRoutines.INSTANCE;
            case VECTOR -> VectorSupport.required();
            case AUTO ->
                repaysWarmUp((double) WORK_SO_FAR.addAndGet((long) Math.min(work, WARM_UP_COST)))
                        ? WarmUp.awaited()
                        : ScalarRoutines.INSTANCE;
        };
    }
}
