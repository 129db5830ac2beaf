package dev.perceptron.internal.vector;

import dev.perceptron.simd.Backend;
import java.util.stream.Stream;

/**
 * Every inner loop of the library, unchecked, by family. Each family is a class of plain loops, with a subclass on the Vector API. A caller
 * names the routine that it is about to call. Under {@link Backend#AUTO} it gets the vector form once {@link WarmUp} has had that compiled,
 * so a job starts scalar and changes over as it runs.
 *
 * <p>An <em>estimate</em> may add in any order and fuse as it likes, within {@link #roundings}. Every other routine gives the same bits in
 * both forms. A length of "whole vectors" is a multiple of {@link #LINE}.
 */
public record Routines(Backend backend) {
    /** The floats in a cache line, and in the widest vector. */
    public static final int LINE = 16;

    /** The words in a block of a packed row. */
    public static final int BLOCK_WORDS = LINE;

    /** The values in a block of a packed row. */
    public static final int BLOCK_VALUES = 4 * BLOCK_WORDS;

    /** The spare elements that an array by plane needs at its end, where whole vectors run over. */
    public static final int PADDING = 32;

    /** The dense rows that share each load of a weight. */
    public static final int BLOCK_ROWS = 8;

    /** The planes that share each load of a single row. More would spill the registers that hold their addresses. */
    public static final int SHARING_PLANES = 5;

    /** The rows that lie side by side in a kernel's tile. */
    public static final int TILE = 128;

    /** The vectors that share each load of a kernel's tile. */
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
     * Returns how often, at most, a term of an estimate of {@code terms} terms is rounded. Every form keeps at least four sums, and then adds
     * at most 16 lanes, a tail of under 16 terms, and a bias.
     */
    public static double roundings(int terms) {
        return terms / 4.0 + 40;
    }

    /** Does the same for a tile, which keeps one sum for each score, or for a dot product in its place. */
    public static double tileRoundings(int terms) {
        return Math.max(terms + 2, roundings(terms));
    }

    /** Returns {@code scalar}, or the vector width as in {@code vector 512-bit} once vector routines are in use. */
    public String name() {
        return backend == Backend.VECTOR || (backend == Backend.AUTO && WarmUp.hasWarmedAny())
                ? "vector " + Lanes.BITS + "-bit"
                : "scalar";
    }

    /** Returns whether a call of {@code routine} that makes about {@code work} multiply-adds takes the vector form. */
    public boolean isVector(Routine routine, long work) {
        return backend == Backend.AUTO ? WarmUp.isWarm(routine, work) : backend == Backend.VECTOR;
    }

    /**
     * Hears that a job of so many multiply-adds is starting. If it is large, each routine is compiled as soon as the job calls it, and the
     * Vector API starts to load now.
     */
    public void expect(double work) {
        if (work >= WarmUp.WORK_IN_ALL) {
            warmUp(Routine.ABS_DOT);
        }
    }

    /** Returns whether a routine is being compiled. */
    public boolean isWarmingUp(Routine routine) {
        return backend == Backend.AUTO && WarmUp.isPending(routine);
    }

    /** Has some routines compiled in the background, whatever work they have done. */
    public void warmUp(Routine... routines) {
        Stream.of(routines).forEach(routine -> isVector(routine, WarmUp.WORK_IN_ALL));
    }

    /** See {@link TopTwo#of}. With few scores, the scalar loop is faster than two reductions of a vector. */
    public long topTwo(float[] scores, int offset, int count, int mask) {
        return count <= 12
                ? TopTwo.of(scores, offset, count, mask)
                : block(Routine.TOP_TWO, count).topTwo(scores, offset, count, mask);
    }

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
