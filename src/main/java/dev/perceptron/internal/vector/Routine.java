package dev.perceptron.internal.vector;

/** Each vector routine that is compiled by itself. */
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
    ROW_DOTS,
    SKIP_LANES,
    MOVE_LANES,
    TILE,
    TILE_DOUBLE,
    ABS_DOT,
    COMBINE,
    TOP_TWO,
    TILE_DOTS,
    GROUP_DOTS,
    GAUSSIAN
}
