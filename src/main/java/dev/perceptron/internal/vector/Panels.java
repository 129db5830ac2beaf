package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.LINE;

/**
 * The layout of the weights that a tile reads. The planes are cut into <em>panels</em> of {@code stride} planes, which
 * fill a cache line. The last is padded, and each is stored column by column. A vector thus holds
 * neighbouring planes, so no lanes have to be summed. A tile also reads its weights sequentially, and at a constant
 * stride, which lets C2 move the bounds checks out of its loop.
 */
public record Panels(int planes, int width, int stride) {
    /** The doubles in a cache line. */
    public static final int DOUBLE_LINE = LINE / 2;

    public static Panels ofFloats(int planes, int width) {
        return new Panels(planes, width, LINE);
    }

    public static Panels ofDoubles(int planes, int width) {
        return new Panels(planes, width, DOUBLE_LINE);
    }

    /** Returns the index of a plane's first weight. A plane past the last panel is wrapped into that panel. */
    public int start(int plane) {
        return (Math.min(plane, planes - 1) & -stride) * width + (plane & (stride - 1));
    }

    /** Returns the length of an array of weights. */
    public long length() {
        return (long) ((planes + stride - 1) & -stride) * width;
    }
}
