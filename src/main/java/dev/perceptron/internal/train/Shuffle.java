package dev.perceptron.internal.train;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.RowSource;
import java.math.BigInteger;

/**
 * An epoch's random order, chosen with the cache in mind.
 *
 * <p>A row fetched from a random place costs several times one fetched in sequence. So a large data set is visited in
 * <em>windows</em> that fit the second-level cache. The rows are cut into equal strata; a window takes one short run
 * from each, and visits its rows in a random order. Every window is thus a fair sample, even of data that is sorted by
 * class. A small data set is one window: a full shuffle.
 */
public final class Shuffle {
    private static final int SHORTEST_RUN = 8;

    /** The runs in a window. */
    public static final int STRATA = 128;

    /** Up to here, the rows stay in some cache anyway. */
    private static final int SMALL = 8192;

    private final int rows;
    private final int run;
    private final long key;

    /** The number of full windows. What they leave of each stratum makes a last one. */
    private final int windows;

    /** From one window to the next, each stratum's run moves on by this many, round and round. */
    private final int step;

    /** The rows form a ring, cut at this random place, so that runs have other members in each epoch. */
    private final int turn;

    /** One order of a window's rows serves all windows, each under another random mask. */
    private final int[] pattern;

    private final int[] starts = new int[STRATA];
    private int drawn;

    public Shuffle(int rows, int run, long seed, int epoch) {
        this.rows = rows;
        this.run = run;
        key = RowOrder.random(seed, epoch);
        windows = rows > SMALL ? rows / (run * STRATA) : 0;
        turn = RowOrder.below(rows, ~key, -1);
        pattern = RowOrder.shuffled(RowOrder.identity(windowRows()), key);
        // A step near the golden ratio spreads the runs of a class evenly over the epoch.
        int candidate = (int) (0.618 * windows) + 1;
        while (windows > 0
                && BigInteger.valueOf(candidate)
                                .gcd(BigInteger.valueOf(windows))
                                .intValue()
                        > 1) {
            candidate++;
        }
        step = candidate;
    }

    /**
     * Returns the rows in a run. Short rows of two classes take so little arithmetic that longer runs pay; with more classes
     * they would make windows unfair. It follows from the values, and not from their layout.
     */
    public static int runFor(RowSource rows, int classes) {
        int fitting = rows.count() > SMALL && classes <= 2 ? (int) (1024 / Math.max(1, rows.nonZerosPerRow())) : 0;
        return Math.max(SHORTEST_RUN, Math.min(64, Integer.highestOneBit(fitting)));
    }

    int windowRows() {
        return windows > 0 ? run * STRATA : rows;
    }

    /** Returns the number of runs in the full windows. */
    int runs() {
        return windows * STRATA;
    }

    /**
     * Fills {@code order} with the next whole windows, and returns their number of rows. If there is room in {@code runs},
     * it gets the first and the last row of each of their runs.
     */
    public int next(int[] order, int[] runs) {
        int size = Math.min(order.length, rows - drawn);
        int at = 0;
        for (; windows > 0 && at <= size - pattern.length; at += pattern.length) {
            drawWindow((drawn + at) / pattern.length, order, at);
            for (int stratum = 0; stratum < STRATA && runs.length > 0; stratum++) {
                runs[2 * (at / run + stratum)] = starts[stratum];
                runs[2 * (at / run + stratum) + 1] = after(starts[stratum], run - 1);
            }
        }
        if (at < size) {
            System.arraycopy(windows > 0 ? RowOrder.shuffled(rest(), key) : pattern, 0, order, at, size - at);
        }
        drawn += size;
        return size;
    }

    private void drawWindow(int window, int[] order, int at) {
        for (int stratum = 0; stratum < STRATA; stratum++) {
            int pick = (int) ((RowOrder.below(windows, ~key, stratum) + (long) window * step) % windows);
            starts[stratum] = after(turn, Workers.share(rows, stratum, STRATA) + pick * run);
        }
        int mask = RowOrder.below(pattern.length, ~key, STRATA + (long) window);
        int shift = Integer.numberOfTrailingZeros(run);
        for (int i = 0; i < pattern.length; i++) {
            int slot = pattern[i] ^ mask;
            order[at + i] = after(starts[(slot >>> shift) & (STRATA - 1)], slot & (run - 1));
        }
    }

    private int[] rest() {
        int[] rest = new int[rows - windows * pattern.length];
        for (int stratum = 0, i = 0; stratum < STRATA; stratum++) {
            for (int place = Workers.share(rows, stratum, STRATA) + windows * run;
                    place < Workers.share(rows, stratum + 1, STRATA);
                    place++) {
                rest[i++] = after(turn, place);
            }
        }
        return rest;
    }

    /** Returns the row that lies {@code distance} after another on the ring. */
    private int after(int row, int distance) {
        int beyond = row - rows + distance;
        return beyond + ((beyond >> 31) & rows);
    }
}
