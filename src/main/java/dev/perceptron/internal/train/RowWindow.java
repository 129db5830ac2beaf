package dev.perceptron.internal.train;

import dev.perceptron.internal.rows.Rows;

/**
 * Rows to visit: all of an epoch, or the part of it that is in memory.
 *
 * @param targets what to learn from each row
 * @param order the rows, in the order of their visits
 * @param first the visits that the epoch makes before this window
 * @param runs the same rows as {@link Shuffle#next} has them, if they are worth fetching ahead; else empty
 */
@SuppressWarnings("ArrayRecordComponent")
public record RowWindow(Rows rows, Targets targets, int[] order, int first, int[] runs) {}
