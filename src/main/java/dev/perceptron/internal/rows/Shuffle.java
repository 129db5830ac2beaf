package dev.perceptron.internal.rows;

import dev.perceptron.internal.parallel.Workers;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * An epoch's random order, chosen with the cache in mind. Immutable; any part of it can be drawn by any thread.
 *
 * <p>A row fetched from a random place costs several times one fetched in sequence. So a large data set is visited in <em>blocks</em> that
 * fit the second-level cache. The rows are cut into equal strata; a block takes one short <em>run</em> of rows from each, and visits them
 * in a random order. Every block is thus a fair sample, even of data that is sorted by class. The rows that are left over come last, fully
 * shuffled; in a small data set those are all the rows.
 */
public final class Shuffle {
    private static final int STRATA = 128;
    private static final int SHORTEST_RUN = 8;
    private static final int LONGEST_RUN = 64;
    static final int LARGEST_BLOCK = STRATA * LONGEST_RUN;

    /** Successive blocks form a <em>group</em>, and take neighbouring runs, up to this many rows, which are then one read from disk. */
    private static final int LONGEST_READ = 128;

    /** An epoch has at least this many groups, so that a rare class in a sorted file is still spread over it. */
    private static final int FEWEST_GROUPS = 32;

    /** Takes the rows from {@code from} up to {@code to}. */
    interface RangeReader {
        void read(int from, int to);
    }

    private final int rows;
    private final int run;
    private final long key;
    private final int blocks;

    /** The blocks that take neighbouring runs. */
    private final int group;

    /** From one group to the next, each stratum's runs move on by this many groups, round and round. */
    private final int step;

    /** The rows form a ring, cut at this random place, so that runs have other members in each epoch. */
    private final int turn;

    /** One order of a block's rows serves all blocks, each under another random mask. */
    private final int[] pattern;

    private final int[] rest;

    /** The shape of a data set's shuffles. It follows from the values, and not from their layout. */
    public record Plan(int rows, int run, int group) implements Serializable {
        /**
         * Short rows of two classes take so little arithmetic that longer runs pay. With more classes they would make blocks unfair, and so
         * would groups if a stratum could hold whole classes.
         */
        public static Plan of(RowSource rows, int classes) {
            int count = rows.count();
            int fitting = count > LARGEST_BLOCK && classes <= 2 ? (int) (1024 / Math.max(1, rows.nonZerosPerRow())) : 0;
            int run = Math.max(SHORTEST_RUN, Math.min(LONGEST_RUN, Integer.highestOneBit(fitting)));
            int group = classes > STRATA / 4 ? 1 : Math.min(LONGEST_READ / run, count / (run * STRATA) / FEWEST_GROUPS);
            return new Plan(count, run, Math.max(1, group));
        }
    }

    public Shuffle(Plan plan, long seed, int epoch) {
        rows = plan.rows();
        run = plan.run();
        group = plan.group();
        key = RowOrder.random(seed, epoch);
        blocks = rows > LARGEST_BLOCK ? rows / blockRows() : 0;
        turn = RowOrder.below(rows, ~key, -1);
        pattern = RowOrder.shuffled(RowOrder.identity(blocks > 0 ? blockRows() : 0), key);
        rest = RowOrder.shuffled(blocks > 0 ? leftOver() : RowOrder.identity(rows), key);
        // A step near the golden ratio spreads the runs of a class evenly over the epoch.
        int groups = blocks / group;
        int candidate = (int) (0.618 * groups) + 1;
        while (groups > 0
                && BigInteger.valueOf(candidate).gcd(BigInteger.valueOf(groups)).intValue() > 1) {
            candidate++;
        }
        step = candidate;
    }

    private int[] leftOver() {
        int[] left = new int[rows - blocks * blockRows()];
        int found = 0;
        for (int stratum = 0; stratum < STRATA; stratum++) {
            int end = Workers.share(rows, stratum + 1, STRATA);
            for (int place = Workers.share(rows, stratum, STRATA) + blocks * run; place < end; place++) {
                left[found++] = after(turn, place);
            }
        }
        return left;
    }

    int run() {
        return run;
    }

    private int blockRows() {
        return run * STRATA;
    }

    /** Writes the rows of the visits from {@code from} on, up to {@code to} or the end of a block, and returns their number. */
    int draw(int from, int to, int[] order) {
        int[] starts = runStarts(from);
        if (starts.length == 0) {
            int count = Math.min(to - from, order.length);
            System.arraycopy(rest, from - blocks * blockRows(), order, 0, count);
            return count;
        }
        int first = from % blockRows();
        int count = Math.min(to - from, blockRows() - first);
        int mask = maskAt(from);
        int shift = Integer.numberOfTrailingZeros(run);
        for (int i = 0; i < count; i++) {
            int slot = pattern[first + i] ^ mask;
            order[i] = after(starts[(slot >>> shift) & (STRATA - 1)], slot & (run - 1));
        }
        return count;
    }

    /** Returns the rows of the visits from {@code from} up to {@code to}. */
    public int[] order(int from, int to) {
        int[] order = new int[to - from];
        int[] block = new int[Math.min(order.length, LARGEST_BLOCK)];
        for (int at = from; at < to; ) {
            int count = draw(at, to, block);
            System.arraycopy(block, 0, order, at - from, count);
            at += count;
        }
        return order;
    }

    private int maskAt(int visit) {
        return RowOrder.below(blockRows(), ~key, STRATA + (long) (visit / blockRows()));
    }

    /** Returns the first row of each run in the block of a visit; none, if the visit is to a row that was left over. */
    int[] runStarts(int visit) {
        int block = visit / blockRows();
        int groups = blocks / group;
        int[] starts = new int[block < blocks ? STRATA : 0];
        int moved = (int) ((long) (block / group) * step % Math.max(1, groups));
        for (int stratum = 0; stratum < starts.length; stratum++) {
            int picked = RowOrder.below(groups, ~key, stratum) + moved;
            // The blocks after the last whole group take the runs at the end of each stratum.
            int place = block >= groups * group
                    ? block
                    : (picked < groups ? picked : picked - groups) * group + block % group;
            starts[stratum] = after(turn, Workers.share(rows, stratum, STRATA) + place * run);
        }
        return starts;
    }

    /** Returns where to end a load of at most {@code most} visits from {@code from} on: after whole blocks of one group, if any fit. */
    int endOfLoad(int from, int most) {
        int block = from / blockRows();
        int fitting = Math.min(most / blockRows(), Math.min(blocks - block, group - block % group));
        return fitting > 0 ? from + fitting * blockRows() : (int) Math.min(rows, (long) from + most);
    }

    /** Has the rows of such a load read, in as few ranges as it can, and returns each visit's place among the rows that were read. */
    int[] gather(int from, int to, RangeReader reader) {
        int[] places = RowOrder.identity(to - from);
        int[] starts = runStarts(from);
        if (starts.length == 0 || to - from < blockRows()) {
            Arrays.stream(order(from, to)).forEach(row -> reader.read(row, row + 1));
            return places;
        }
        int length = places.length / STRATA;
        for (int start : starts) {
            int beforeEnd = Math.min(length, rows - start);
            reader.read(start, start + beforeEnd);
            reader.read(0, length - beforeEnd);
        }
        for (int block = 0; block < length / run; block++) {
            int mask = maskAt(from + block * blockRows());
            for (int i = 0; i < pattern.length; i++) {
                int slot = pattern[i] ^ mask;
                places[block * pattern.length + i] = slot / run * length + block * run + slot % run;
            }
        }
        return places;
    }

    /** Returns the row that lies {@code distance} after another on the ring. */
    private int after(int row, int distance) {
        int beyond = row - rows + distance;
        return beyond + ((beyond >> 31) & rows);
    }
}
