package dev.perceptron.data;

/** How rows lie in memory. The choice changes time and memory, never a model or a prediction. */
public enum Layout {
    /** Whichever of the others is fastest for the data. */
    AUTO,
    /** A flat row-major {@code float[]}. */
    FLOATS,
    /** Packed bytes, for data whose values are all whole numbers from 0 to 255. */
    BYTES,
    /** The non-zero values alone. */
    SPARSE;
}
