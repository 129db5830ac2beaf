package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

/** Rows to be scored one after the other. In training, it also says when a row needs no closer look. */
public final class Visits {
    /** The rows, in the order of their visits. */
    public final int[] order;

    /** Each row's class; empty in prediction. */
    public final int[] labels;

    /** The visits up to here may be looked at ahead of their turn. */
    public int end;

    /** A row may be passed over if it is certain to lead by more than this. If this is infinite, every row is visited. */
    public double margin = Double.POSITIVE_INFINITY;

    /** The class on the positive side of the plane. */
    public int positive;

    public float bias;

    /** A row is clearly right if its estimate is further than this on its own side, or ahead of all others. */
    public float clearance;

    /** The estimate, without the bias, of the row at which a routine stopped; NaN if it made none. */
    public float estimate;

    /** The sum of the words that were read to prefetch rows. Storing it keeps the compiler from dropping those reads. */
    public int prefetched;

    /** Working space for summing a vector's lanes. */
    final float[] lanes = new float[Routines.LINE];

    public Visits(int[] order, int[] labels, int end) {
        this.order = order;
        this.labels = labels;
        this.end = end;
    }

    /** Makes room for so many visits in prediction. */
    public Visits(int most) {
        this(new int[most], new int[0], most);
    }

    /**
     * Makes these the visits to the rows from {@code from} up to {@code to}. The rows of each block lie far apart, and each follows one of the block
     * before. Memory is then read in unbroken streams, whereas neighbouring rows would restart the CPU's prefetcher at each block.
     */
    public void spread(int from, int to) {
        end = to - from;
        int apart = end / BLOCK_ROWS;
        int i = 0;
        for (int block = 0; block < apart; block++) {
            for (int r = 0; r < BLOCK_ROWS; r++) {
                order[i++] = from + r * apart + block;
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

    /** Returns what all other scores must be below, for a row of many classes to be clearly right. */
    float ceiling(int row, float[] scores) {
        return row < labels.length ? scores[labels[row]] - clearance : Float.NaN;
    }

    /** Returns whether a row with this dot product is clearly right. */
    boolean isClear(int row, float dot) {
        return row < labels.length && (dot + bias) * sign(row) > clearance;
    }
}
