package dev.perceptron.internal.rows;

import dev.perceptron.internal.parallel.Workers;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * The random order of an epoch's rows, designed for cache locality. It is immutable, and any thread can compute any
 * part of it.
 *
 * <p>Fetching a row from a random address costs several times as much as fetching the next one. So a large data set is
 * visited in <em>blocks</em> that fit the L2 cache. The rows are cut into equal <em>strata</em>. A block takes one
 * short <em>segment</em> of consecutive rows from each stratum, and visits all those rows in random order. Every block
 * is thus a stratified sample, even if the data is sorted by class. The rows that fill no block come last, fully
 * shuffled; in a small data set those are all the rows.
 */
public final class Shuffle {
    private static final int STRATA = 128;
    private static final int SHORTEST_SEGMENT = 8;
    private static final int LONGEST_SEGMENT = 64;
    static final int LARGEST_BLOCK = STRATA * LONGEST_SEGMENT;

    /**
     * The most rows in one read from disk. Successive blocks form a <em>group</em> and take adjacent segments, so that
     * the group needs only one read from each stratum.
     */
    private static final int LONGEST_READ = 128;

    /** An epoch has at least this many groups, so that a rare class in a sorted file is still spread over it. */
    private static final int FEWEST_GROUPS = 32;

    /** Reads the rows from {@code from} up to, but not including, {@code to}. */
    interface RangeReader {
        void read(int from, int to);
    }

    private final int rows;
    private final int segmentRows;
    private final long key;
    private final int blocks;

    /** The number of blocks in a group. */
    private final int groupBlocks;

    /**
     * How far each stratum's position advances from one group to the next, in groups and modulo their number. It is
     * coprime with that number, so every position is visited once.
     */
    private final int step;

    /** A random rotation of all row numbers, so that segments contain different rows in each epoch. */
    private final int rotation;

    /** A random order of the rows within a block. All blocks share it, each XORing it with a different random mask. */
    private final int[] pattern;

    /** The rows that are in no block, shuffled. */
    private final int[] remainder;

    /**
     * The parameters of a data set's shuffles: the number of rows, the rows per segment and the blocks per group. They
     * depend on the values but not on the layout, so every layout gives the same order.
     */
    public record Plan(int rows, int segmentRows, int groupBlocks) implements Serializable {
        /**
         * Chooses the parameters. Short rows of two classes need so little arithmetic that memory access dominates, so
         * they get longer segments. With more classes, long segments would make a block unrepresentative. Groups would
         * too if a class could fit in a few strata, so they are not used above 32 classes.
         */
        public static Plan of(RowSource rows, int classes) {
            int count = rows.count();
            int fitting = count > LARGEST_BLOCK && classes <= 2 ? (int) (1024 / Math.max(1, rows.nonZerosPerRow())) : 0;
            int segmentRows = Math.max(SHORTEST_SEGMENT, Math.min(LONGEST_SEGMENT, Integer.highestOneBit(fitting)));
            int groupBlocks = classes > STRATA / 4
                    ? 1
                    : Math.min(LONGEST_READ / segmentRows, count / (segmentRows * STRATA) / FEWEST_GROUPS);
            return new Plan(count, segmentRows, Math.max(1, groupBlocks));
        }
    }

    public Shuffle(Plan plan, long seed, int epoch) {
        rows = plan.rows();
        segmentRows = plan.segmentRows();
        groupBlocks = plan.groupBlocks();
        key = RowOrder.random(seed, epoch);
        blocks = rows > LARGEST_BLOCK ? rows / blockRows() : 0;
        rotation = RowOrder.below(rows, ~key, -1);
        pattern = RowOrder.shuffled(RowOrder.identity(blocks > 0 ? blockRows() : 0), key);
        remainder = RowOrder.shuffled(blocks > 0 ? leftOver() : RowOrder.identity(rows), key);
        // A step near the golden ratio spreads the segments of a class evenly over the epoch.
        int groups = blocks / groupBlocks;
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
            for (int place = Workers.share(rows, stratum, STRATA) + blocks * segmentRows; place < end; place++) {
                left[found++] = wrappedAdd(rotation, place);
            }
        }
        return left;
    }

    int segmentRows() {
        return segmentRows;
    }

    private int blockRows() {
        return segmentRows * STRATA;
    }

    /**
     * Writes the rows of visits {@code from} onwards to {@code order}, from {@code offset} on. Stops at {@code to} or
     * at the end of the block, and returns the number written.
     */
    int draw(int from, int to, int[] order, int offset) {
        int[] starts = segmentStarts(from);
        if (starts.length > 0) {
            return drawFromSegments(starts, from, to, order, offset);
        }
        int count = Math.min(to - from, order.length - offset);
        System.arraycopy(remainder, from - blocks * blockRows(), order, offset, count);
        return count;
    }

    /** Like {@link #draw}, for a block whose segments begin at the rows {@code starts}. */
    private int drawFromSegments(int[] starts, int from, int to, int[] order, int offset) {
        int first = from % blockRows();
        int count = Math.min(to - from, blockRows() - first);
        int mask = RowOrder.below(blockRows(), ~key, STRATA + (long) (from / blockRows()));
        int shift = Integer.numberOfTrailingZeros(segmentRows);
        for (int i = 0; i < count; i++) {
            int slot = pattern[first + i] ^ mask;
            order[offset + i] = wrappedAdd(starts[(slot >>> shift) & (STRATA - 1)], slot & (segmentRows - 1));
        }
        return count;
    }

    /** Returns the rows of the visits from {@code from} up to {@code to}. */
    public int[] order(int from, int to) {
        int[] order = new int[to - from];
        int done = 0;
        while (done < order.length) {
            done += draw(from + done, to, order, done);
        }
        return order;
    }

    /** Returns the first row of each segment in a visit's block, or an empty array if the visit is in no block. */
    int[] segmentStarts(int visit) {
        int block = visit / blockRows();
        int groups = blocks / groupBlocks;
        int[] starts = new int[block < blocks ? STRATA : 0];
        int moved = (int) ((long) (block / groupBlocks) * step % Math.max(1, groups));
        for (int stratum = 0; stratum < starts.length; stratum++) {
            int picked = RowOrder.below(groups, ~key, stratum) + moved;
            // The blocks after the last whole group take the segments at the end of each stratum.
            int place = block >= groups * groupBlocks
                    ? block
                    : (picked < groups ? picked : picked - groups) * groupBlocks + block % groupBlocks;
            starts[stratum] = wrappedAdd(rotation, Workers.share(rows, stratum, STRATA) + place * segmentRows);
        }
        return starts;
    }

    /**
     * Returns the end of a window from disk that starts at visit {@code from} and has at most {@code maxVisits} visits.
     * If any whole blocks fit, the window consists of whole blocks from one group.
     */
    int endOfLoad(int from, int maxVisits) {
        int block = from / blockRows();
        int fitting = Math.min(maxVisits / blockRows(), Math.min(blocks - block, groupBlocks - block % groupBlocks));
        return fitting > 0 ? from + fitting * blockRows() : (int) Math.min(rows, (long) from + maxVisits);
    }

    /**
     * Reads the rows of a window from {@link #endOfLoad} through {@code reader}, in as few ranges as possible. Returns,
     * for each visit, the index of its row among the rows read.
     */
    int[] gather(int from, int to, RangeReader reader) {
        int[] places = RowOrder.identity(to - from);
        int[] starts = segmentStarts(from);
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
        // Among the rows read, each stratum has `length` rows, of which the blocks take one segment after another.
        for (int done = 0; done < places.length; done += blockRows()) {
            int taken = done / STRATA;
            Arrays.setAll(starts, stratum -> stratum * length + taken);
            drawFromSegments(starts, from + done, to, places, done);
        }
        return places;
    }

    /** Returns (row + distance) mod rows, without a division or a branch. */
    private int wrappedAdd(int row, int distance) {
        int beyond = row - rows + distance;
        return beyond + ((beyond >> 31) & rows);
    }
}
