package dev.perceptron.internal.rows;

import dev.perceptron.internal.vector.Visits;
import org.jspecify.annotations.Nullable;

/**
 * The part of an epoch whose rows are in memory: all of it, or a few mebibytes of rows from disk.
 *
 * @param shuffle the order of the visits; null to visit the rows in stored order
 * @param first the number of visits in the epoch before this window
 */
public record Window(Examples examples, @Nullable Shuffle shuffle, int first) {

    /** Returns a buffer of visits to pass to {@link #load}. */
    public Visits newVisits() {
        return new Visits(new int[Math.min(examples.count(), Shuffle.LARGEST_BLOCK)], examples.labels(), 0);
    }

    /** Fills {@code visits} with as many of the visits from {@code from} up to {@code to} as fit in one block. */
    public void load(int from, int to, Visits visits) {
        if (shuffle == null) {
            visits.end = Math.min(to - from, visits.order.length);
            for (int i = 0; i < visits.end; i++) {
                visits.order[i] = from + i;
            }
            return;
        }
        visits.end = shuffle.draw(from, to, visits.order, 0);
        // Prefetches the block's rows and labels. The hardware prefetcher cannot predict a shuffled order, but these
        // loads are independent of each other, so their cache misses overlap.
        for (int start : shuffle.segmentStarts(from)) {
            int end = Math.min(examples.count(), start + shuffle.segmentRows());
            visits.prefetched += examples.rows().prefetch(start, end) + Rows.prefetch(examples.labels(), start, end);
        }
    }
}
