package dev.perceptron.internal.rows;

/** The limits on the size of inputs. Each is checked before the memory is allocated. */
public final class Limits {
    /** The most columns of sparse data. */
    public static final int SPARSE_COLUMNS = 1 << 27;

    /** The most columns of a CSV file or an IDX image, and the most features that a CSV file expands to. */
    public static final int DENSE_COLUMNS = 1 << 22;

    /** The most classes. */
    public static final int CLASSES = 10_000;

    /** The most weights of a linear model: classes times columns. */
    public static final int WEIGHTS = 2_000_000_000;

    /** The most distinct values of a text column. */
    public static final int TEXT_VALUES = 1_000_000;

    /** The most characters in a line of LIBSVM or a cell of CSV. */
    public static final int LINE_LENGTH = 1 << 24;

    /** The most characters of a name, a class or an option in a model file. */
    public static final int MODEL_TEXT = 4 * LINE_LENGTH;

    /** The most words and word pairs that a column of free text keeps. */
    public static final int TERMS = 1 << 18;

    private Limits() {}
}
