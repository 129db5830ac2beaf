package dev.perceptron.internal.rows;

import dev.perceptron.internal.vector.Visits;
import org.jspecify.annotations.Nullable;

/**
 * The part of an epoch whose rows are in memory: all of it, or a few mebibytes of rows from disk.
 *
 * @param shuffle the order of the visits; null if that is the order of the rows
 * @param first the visits that the epoch makes before these
 */
public record Window(Examples examples, @Nullable Shuffle shuffle, int first) {

    /** Returns a place for the next visits, to pass to {@link #load}. */
    public Visits newVisits() {
        return new Visits(new int[Math.min(examples.count(), Shuffle.LARGEST_BLOCK)], examples.labels(), 0);
    }

    /** Puts the visits from {@code from} on into {@code visits}, as many as fit and none from {@code to} on. */
    public void load(int from, int to, Visits visits) {
        if (shuffle == null) {
            visits.end = Math.min(to - from, visits.order.length);
            for (int i = 0; i < visits.end; i++) {
                visits.order[i] = from + i;
            }
            return;
        }
        visits.end = shuffle.draw(from, to, visits.order);
        // The hardware cannot foresee a shuffled order, but loads that depend on nothing overlap their cache misses.
        for (int start : shuffle.runStarts(from)) {
            int end = Math.min(examples.count(), start + shuffle.run());
            visits.prefetched += examples.rows().prefetch(start, end) + Rows.prefetch(examples.labels(), start, end);
        }
    }
}
