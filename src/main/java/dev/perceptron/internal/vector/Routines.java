package dev.perceptron.internal.vector;

import dev.perceptron.simd.Backend;

/**
 * The entry point to the library's inner loops (<em>routines</em>), which do not check their arguments. Each family of
 * routines is a class of scalar loops with a subclass that uses the Vector API. A caller names the routine that it is
 * about to call, and gets one of the two forms. Under {@link Backend#AUTO} it gets the vector form once {@link WarmUp}
 * has had it compiled, so a job starts scalar and switches as it goes.
 *
 * <p>A routine that <em>estimates</em> may add in any order and use fused multiply-add, as long as no term is rounded
 * more often than {@link #roundings} or {@link #tileRoundings} allows. Every other routine gives the same bits in both
 * forms. A length of "whole vectors" is a multiple of {@link #LINE}.
 */
public record Routines(Backend backend) {
    /** The floats in a cache line, and in the widest vector. */
    public static final int LINE = 16;

    /** The words in a block of a packed row. */
    public static final int BLOCK_WORDS = LINE;

    /** The values in a block of a packed row. */
    public static final int BLOCK_VALUES = 4 * BLOCK_WORDS;

    /**
     * The extra elements at the end of an array indexed by plane, so that vector loads and stores may go past the last
     * plane.
     */
    public static final int PADDING = 32;

    /** The dense rows that share each load of a weight. */
    public static final int BLOCK_ROWS = 8;

    /**
     * The dot products that share each load of one vector. More would spill the registers that hold their addresses.
     */
    public static final int SHARING_VECTORS = 5;

    /** The number of rows in a kernel's tile. */
    public static final int TILE = 128;

    /** The sparse vectors that share each load of a kernel's tile. */
    public static final int GROUP = 6;

    public static final Routines SCALAR = new Routines(Backend.SCALAR);

    /** Refuses {@link Backend#VECTOR} on a JVM that would run it slowly. */
    public Routines {
        if (backend == Backend.VECTOR && VectorSupport.OBSTACLE != null) {
            throw new UnsupportedOperationException("the vector backend is unavailable: " + VectorSupport.OBSTACLE);
        }
    }

    /** Rounds a length up to whole vectors. */
    public static int whole(int length) {
        return (length + LINE - 1) & -LINE;
    }

    /**
     * Returns the most times that one term is rounded in an estimate of {@code terms} terms. Every form keeps at least
     * four partial sums, hence {@code terms / 4}. The constant covers adding up to 16 lanes, a tail of under 16 terms,
     * and a bias.
     */
    public static double roundings(int terms) {
        return terms / 4.0 + 40;
    }

    /**
     * Like {@link #roundings}, for a tile, which keeps only one sum for each score. It also covers a dot product that
     * replaces one of the tile's scores.
     */
    public static double tileRoundings(int terms) {
        return Math.max(terms + 2, roundings(terms));
    }

    /** Returns {@code scalar}, or the vector width as in {@code vector 512-bit} once vector routines are in use. */
    public String name() {
        return backend == Backend.VECTOR || (backend == Backend.AUTO && WarmUp.hasWarmedAny())
                ? "vector " + Lanes.BITS + "-bit"
                : "scalar";
    }

    /**
     * Returns whether to call {@code routine} in its vector form. Under {@link Backend#AUTO}, {@code work} counts
     * towards starting the warm-up.
     */
    boolean isVector(Routine routine, long work) {
        return backend == Backend.AUTO ? WarmUp.isWarm(routine, work) : backend == Backend.VECTOR;
    }

    /**
     * Announces a job of {@code work} multiply-adds. If it is large, the Vector API starts to load now, and each
     * routine is warmed up as soon as it has done a little work.
     */
    public void expect(double work) {
        if (work >= WarmUp.MIN_TOTAL_WORK) {
            warmUp(Routine.ABS_DOT);
        }
    }

    /**
     * Announces that each thread is about to do {@code work} multiply-adds in one routine. If the scalar form would
     * take longer than compiling the vector form, this waits for that, because scalar threads would take the cores from
     * the compiler.
     */
    public void prepare(Routine routine, double work) {
        if (backend == Backend.AUTO && work >= WarmUp.WORK_WORTH_WAITING) {
            WarmUp.await(routine);
        }
    }

    /** Returns whether a routine is being compiled. */
    public boolean isWarmingUp(Routine routine) {
        return backend == Backend.AUTO && WarmUp.isPending(routine);
    }

    /** Starts to compile routines in the background, however little work they have done. */
    public void warmUp(Routine... routines) {
        for (Routine routine : routines) {
            isVector(routine, WarmUp.MIN_TOTAL_WORK);
        }
    }

    /** See {@link TopTwo#of}. With few scores, the scalar loop is faster than two reductions of a vector. */
    public long topTwo(float[] scores, int offset, int count, int mask) {
        return count <= 12
                ? TopTwo.of(scores, offset, count, mask)
                : block(Routine.TOP_TWO, count).topTwo(scores, offset, count, mask);
    }

    /**
     * Returns the form of its family in which to call {@code routine}, as do the methods below. {@code work} is the
     * call's approximate multiply-adds.
     */
    public DenseRoutines dense(Routine routine, long work) {
        return isVector(routine, work) ? VectorDenseRoutines.VECTOR : DenseRoutines.SCALAR;
    }

    public PackedRoutines packed(Routine routine, long work) {
        return isVector(routine, work) ? VectorPackedRoutines.VECTOR : PackedRoutines.SCALAR;
    }

    public BlockRoutines block(Routine routine, long work) {
        return isVector(routine, work) ? VectorBlockRoutines.VECTOR : BlockRoutines.SCALAR;
    }

    public LaneRoutines lanes(Routine routine, long work) {
        return isVector(routine, work) ? VectorLaneRoutines.VECTOR : LaneRoutines.SCALAR;
    }

    public KernelRoutines kernel(Routine routine, long work) {
        return isVector(routine, work) ? VectorKernelRoutines.VECTOR : KernelRoutines.SCALAR;
    }
}
