package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

/**
 * A sequence of rows to score; a <em>visit</em> is an index into it. In training it also holds what the
 * {@code skipCorrect} routines need to skip the rows that are clearly classified correctly.
 */
public final class Visits {
    /** The row of each visit. */
    public final int[] order;

    /** Each row's class; empty in prediction. */
    public final int[] labels;

    /** The number of visits. Rows up to here may be read ahead of their turn. */
    public int end;

    /**
     * A row may be skipped if its true class is certain to lead by more than this. If it is infinite, no row is
     * skipped.
     */
    public double margin = Double.POSITIVE_INFINITY;

    /** With one plane, the class on its positive side. */
    public int positive;

    /** With one plane, its bias. */
    public float bias;

    /**
     * The margin plus the error bound. A row is <em>clearly correct</em> if {@code y * estimate} exceeds this, or with
     * many classes, if the estimate of its true class leads all others by more than this.
     */
    public float clearance;

    /** The estimate, without the bias, of the row at which a routine stopped; NaN if it made none. */
    public float estimate;

    /**
     * The sum of the words that were read to prefetch rows. Storing it keeps the compiler from dropping those reads.
     */
    public int prefetched;

    /** Scratch space for summing a vector's lanes. */
    final float[] scratch = new float[Routines.LINE];

    public Visits(int[] order, int[] labels, int end) {
        this.order = order;
        this.labels = labels;
        this.end = end;
    }

    /** Creates unlabelled visits for prediction, with room for {@code capacity} rows. */
    public Visits(int capacity) {
        this(new int[capacity], new int[0], capacity);
    }

    /**
     * Sets the visits to the rows {@code [from, to)}, in an order that suits the CPU's prefetcher. The range is cut
     * into {@link Routines#BLOCK_ROWS} parts, and each block takes the next row of every part. Memory is then read in
     * that many sequential streams, whereas blocks of neighbouring rows would restart the prefetcher at each block.
     */
    public void spread(int from, int to) {
        end = to - from;
        int blocks = end / BLOCK_ROWS;
        int i = 0;
        for (int block = 0; block < blocks; block++) {
            for (int r = 0; r < BLOCK_ROWS; r++) {
                order[i++] = from + r * blocks + block;
            }
        }
        for (; i < end; i++) {
            order[i] = from + i;
        }
    }

    /** Returns 1 for a row of the positive class, else -1. A branch here would be unpredictable. */
    private float sign(int row) {
        return (((labels[row] ^ positive) - 1) >>> 31) * 2 - 1;
    }

    /**
     * With many classes, returns the value that all other scores must be below for the row to be clearly correct; NaN
     * if the row has no label.
     */
    float rivalLimit(int row, float[] scores) {
        return row < labels.length ? scores[labels[row]] - clearance : Float.NaN;
    }

    /** With one plane, returns whether a row with this dot product is clearly correct. */
    boolean isClearlyCorrect(int row, float dot) {
        return row < labels.length && (dot + bias) * sign(row) > clearance;
    }
}
