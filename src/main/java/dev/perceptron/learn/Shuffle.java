package dev.perceptron.learn;

/**
 * An epoch's random order, chosen with the cache in mind. It depends on a key and the number of rows alone.
 *
 * <p>A row fetched from a random place costs several times one fetched in sequence. So a large data set is visited in
 * <em>windows</em> that fit the second-level cache. The rows are cut into equal strata; a window takes one short run
 * from a random place in each, and visits its rows in a uniformly random order. Every window is thus a fair sample, even
 * of data that is sorted by class. A small data set is one window: a full shuffle.
 */
final class Shuffle {
    /** The rows in a run, and the runs in a window. */
    static final int RUN = 8;

    static final int STRATA = 128;
    static final int WINDOW = RUN * STRATA;

    /** Up to here, the rows stay in some cache anyway. */
    private static final int SMALL = 8 * WINDOW;

    /** The rows, in the order of their visits. */
    final int[] order;

    /** The same rows window by window, but with each run together. */
    final int[] runs;

    private final int[] rows;

    Shuffle(int[] rows) {
        this.rows = rows;
        order = new int[rows.length];
        runs = new int[rows.length <= SMALL ? 0 : rows.length];
    }

    /** Draws a new order. */
    Shuffle draw(long key) {
        if (runs.length == 0) {
            RowOrder.shuffle(rows, 0, rows.length, key, order);
            return this;
        }
        layOutRuns(~key);
        for (int from = 0; from < runs.length; from += WINDOW) {
            RowOrder.shuffle(runs, from, Math.min(from + WINDOW, runs.length), key, order);
        }
        return this;
    }

    private void layOutRuns(long key) {
        int windows = (rows.length - 1) / WINDOW + 1;
        int runCount = rows.length / RUN;
        // The rows form a ring, cut at a random place, so that runs have other members in each epoch.
        int turn = RowOrder.below(rows.length, key, -1);
        int[] places = RowOrder.identity(windows);
        int[][] picks = new int[STRATA][windows];
        for (int stratum = 0; stratum < STRATA; stratum++) {
            RowOrder.shuffle(places, 0, windows, RowOrder.random(key, stratum), picks[stratum]);
        }
        int end = 0;
        for (int window = 0; window < windows; window++) {
            for (int stratum = 0; stratum < STRATA; stratum++) {
                int run = stratum * windows + picks[stratum][window];
                if (run < runCount) {
                    copy(run * RUN, RUN, turn, end);
                    end += RUN;
                }
            }
        }
        copy(end, rows.length - end, turn, end);
    }

    private void copy(int first, int length, int turn, int to) {
        for (int i = 0; i < length; i++) {
            int at = first + i - turn;
            runs[to + i] = rows[at < 0 ? at + rows.length : at];
        }
    }
}
