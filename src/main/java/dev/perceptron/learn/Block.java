package dev.perceptron.learn;

import dev.perceptron.rows.Rows;

/**
 * Rows to visit: all of an epoch, or the part of it that is in memory.
 *
 * @param targets what to learn from each row
 * @param order the rows, in the order of their visits
 * @param first the visits that the epoch makes before this block
 * @param runs the same rows as {@link Shuffle#runs} has them, if they are worth fetching ahead; else empty
 */
@SuppressWarnings("ArrayRecordComponent")
record Block(Rows rows, Targets targets, int[] order, int first, int[] runs) {}
