package dev.perceptron.internal.train;

import dev.perceptron.internal.rows.Rows;

/**
 * Rows to visit: all of an epoch, or the part of it that is in memory.
 *
 * @param targets what to learn from each row
 * @param order the rows, in the order of their visits
 * @param first the visits that the epoch makes before these
 * @param run the rows in each of the shuffle's runs, if they are worth fetching ahead; else 0
 * @param runs the first and the last row of each run
 */
@SuppressWarnings("ArrayRecordComponent")
public record RowWindow(Rows rows, Targets targets, int[] order, int first, int run, int[] runs) {
    RowWindow(Rows rows, Targets targets, int[] order, int first) {
        this(rows, targets, order, first, 0, new int[0]);
    }
}
