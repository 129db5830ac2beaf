package dev.perceptron.data;

/** The storage format of rows in memory. It affects speed and memory use, but never a model or a prediction. */
public enum Layout {
    /** Whichever of the others is fastest for the data. */
    AUTO,
    /** A flat row-major {@code float[]}. */
    FLOATS,
    /** Packed bytes, for data whose values are all whole numbers from 0 to 255. */
    BYTES,
    /** Only the non-zero values, with their indices. */
    SPARSE;
}
