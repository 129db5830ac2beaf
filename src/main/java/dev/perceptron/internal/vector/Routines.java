package dev.perceptron.internal.vector;

/**
 * Every inner loop of the library, unchecked, by family. Each family is a class of plain loops, with a subclass on the
 * Vector API.
 *
 * <p>An <em>estimate</em> may add in any order and fuse as it likes; each of its {@code n} terms is rounded fewer than
 * {@code n / lanes + 2 lanes + 8} times. Every other routine gives the same bits in both implementations.
 *
 * @param lanes the floats in a vector; a length of "whole vectors" is a multiple of this
 */
public record Routines(
        String name,
        int lanes,
        DenseRoutines dense,
        PackedRoutines packed,
        BlockRoutines block,
        KernelRoutines kernel) {
    /** The floats in a cache line, and in the widest vector. */
    public static final int LINE = 16;

    /** The words in a block of a packed row. */
    public static final int BLOCK_WORDS = LINE;

    /** The values in a block of a packed row. */
    public static final int BLOCK_VALUES = 4 * BLOCK_WORDS;

    /** The spare elements that an array by plane needs at its end, where whole vectors run over. */
    public static final int PADDING = 64;

    /** The rows that lie side by side in a kernel's tile. */
    public static final int TILE = 128;

    /** The rows that share each load of a table's column, in sums whose order is fixed. */
    public static final int GROUP = 6;

    /** The plain loops, which run on any JVM and start fast. */
    public static final Routines SCALAR = new Routines(
            "scalar", 1, new DenseRoutines(), new PackedRoutines(), new BlockRoutines(), new KernelRoutines());

    /** Rounds a length up to whole vectors. */
    public int whole(int length) {
        return (length + lanes - 1) & -lanes;
    }
}
