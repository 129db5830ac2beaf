package dev.perceptron.internal.vector;

/** Names the vector routines. {@link WarmUp} counts the work of each, and has it compiled, separately. */
public enum Routine {
    DOT,
    AXPY,
    AXPY_DOUBLE,
    ADD_SCALED,
    ADD_SCALED_DOUBLE,
    SUMMARISE,
    SKIP_FLOATS,
    SKIP_PACKED,
    AXPY_PACKED,
    UNPACK,
    DOTS,
    SKIP_LANES,

    TILE,
    TILE_DOUBLE,
    ABS_DOT,

    COMBINE,
    TOP_TWO,
    TILE_DOTS,
    GROUP_DOTS,
    GAUSSIAN
}
