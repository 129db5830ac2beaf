package dev.perceptron.internal.train;

import java.util.Arrays;

/**
 * An epoch's random order, chosen with the cache in mind. It depends on the seed, the epoch and the number of rows alone.
 *
 * <p>A row fetched from a random place costs several times one fetched in sequence. So a large data set is visited in
 * <em>windows</em> that fit the second-level cache. The rows are cut into equal strata; a window takes one short run
 * from a random place in each, and visits its rows in a uniformly random order. Every window is thus a fair sample, even
 * of data that is sorted by class. A small data set is one window: a full shuffle.
 */
public final class Shuffle {
    /** The rows in a run, and the runs in a window. */
    public static final int RUN = 8;

    static final int STRATA = 128;
    public static final int WINDOW = RUN * STRATA;

    /** Up to here, the rows stay in some cache anyway. */
    private static final int SMALL = 8 * WINDOW;

    private final int rows;
    private final long key;

    /** For each stratum and window, which of the stratum's runs the window takes. */
    private final int[][] picks;

    /** The rows form a ring, cut at this random place, so that runs have other members in each epoch. */
    private final int turn;

    private int nextPick;
    private int drawn;

    public Shuffle(int rows, long seed, int epoch) {
        this.rows = rows;
        key = RowOrder.random(seed, epoch);
        turn = RowOrder.below(rows, ~key, -1);
        picks = new int[hasRuns() ? STRATA : 0][];
        int[] places = RowOrder.identity((rows - 1) / WINDOW + 1);
        Arrays.setAll(picks, stratum -> RowOrder.shuffled(places, RowOrder.random(~key, stratum)));
    }

    boolean hasRuns() {
        return rows > SMALL;
    }

    int windowRows() {
        return hasRuns() ? WINDOW : rows;
    }

    /**
     * Fills {@code order} with the next whole windows, and returns their number of rows. {@code runs} gets the same rows
     * window by window, but with each run together.
     */
    public int next(int[] runs, int[] order) {
        int size = Math.min(order.length, rows - drawn);
        int end = 0;
        for (; hasRuns() && end + RUN <= size; nextPick++) {
            int[] stratum = picks[nextPick % STRATA];
            int run = nextPick % STRATA * stratum.length + stratum[nextPick / STRATA];
            for (int i = 0; i < RUN && run < rows / RUN; i++) {
                runs[end++] = turned(run * RUN + i);
            }
        }
        for (; end < size; end++) {
            runs[end] = hasRuns() ? turned(drawn + end) : end;
        }
        for (int from = 0; from < size; from += windowRows()) {
            RowOrder.shuffle(runs, from, Math.min(from + windowRows(), size), key, drawn, order);
        }
        drawn += size;
        return size;
    }

    private int turned(int place) {
        return place < turn ? place - turn + rows : place - turn;
    }
}
