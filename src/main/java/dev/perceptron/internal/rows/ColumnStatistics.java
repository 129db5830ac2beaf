package dev.perceptron.internal.rows;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.ColumnSums;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The count, mean and variance of each column.
 *
 * <p>The rows are cut into chunks whose size depends only on the width. A chunk's non-zero values are summed in row
 * order, and the chunks are merged in order, so the result has the same bits for any layout, number of threads or
 * window size. Each column's first non-zero value, its <em>origin</em>, is subtracted before summing, so that a large
 * mean does not cancel the variance away.
 */
public final class ColumnStatistics implements Serializable {
    private static final long serialVersionUID = 1;
    // Offsets of a column's four statistics. They are adjacent, so that an entry of a sparse row touches one cache
    // line.
    private static final int ORIGIN = 0;
    private static final int NON_ZERO = 1;
    private static final int SUM = 2;
    private static final int SQUARES = 3;
    private static final int STRIDE = 4;

    private transient double[] stats;
    private int[] gaps;
    private int rows;

    public ColumnStatistics(int width) {
        stats = new double[Capacity.of((long) STRIDE * width)];
        gaps = new int[width];
    }

    /** Accumulates the statistics of rows that arrive one window at a time. */
    public static final class Builder {
        /**
         * One task's result: a chunk's statistics so far and, for dense rows, each slot's largest {@link Magnitude}.
         */
        @SuppressWarnings("ArrayRecordComponent")
        private record Piece(ColumnStatistics chunk, int[] maxAbs) {}

        private final int width;
        private final int chunkRows;
        private final Execution execution;
        private @Nullable ColumnStatistics total;

        /** The last chunk, if the last window ended within it. */
        private @Nullable ColumnStatistics partialChunk;

        public Builder(int width, Execution execution) {
            this.width = width;
            this.execution = execution;
            // Large enough to be worth a task, and for summing a chunk to take longer than merging it.
            chunkRows = Math.max(2048, Math.max(4 * Rows.CHUNK / width, width / 6));
        }

        /**
         * Adds the next rows, using all threads. For {@link FloatRows} it also records each column's largest absolute
         * value, and throws if a caller's array is not finite.
         */
        public Builder add(RowSource rows) {
            ColumnStatistics unfinished = partialChunk;
            int skipped = unfinished == null ? 0 : unfinished.rows;
            int[] maxAbs = new int[rows instanceof FloatRows floats ? floats.stride : 0];
            IntFunction<@Nullable Callable<Piece>> jobs = number -> {
                long from = Math.max(0, (long) number * chunkRows - skipped);
                int to = (int) Math.min(rows.count(), (number + 1L) * chunkRows - skipped);
                return from >= to ? null : () -> sum(rows, (int) from, to, number == 0 ? unfinished : null);
            };
            Workers workers = execution.workers();
            int threads = Workers.threadsFittingHeap(workers.threads(), 3.0 * Double.BYTES * STRIDE * width);
            workers.mapInOrder(threads, jobs, piece -> {
                Arrays.setAll(maxAbs, slot -> Math.max(maxAbs[slot], piece.maxAbs[slot]));
                partialChunk = piece.chunk;
                if (piece.chunk.rows == chunkRows) {
                    total = build();
                }
            });
            if (rows instanceof FloatRows floats) {
                floats.setMaxAbs(maxAbs);
            }
            return this;
        }

        private Piece sum(RowSource rows, int from, int to, @Nullable ColumnStatistics unfinished) {
            ColumnStatistics chunk = unfinished == null ? new ColumnStatistics(width) : unfinished;
            if (rows instanceof DenseRows dense) {
                return new Piece(chunk, chunk.addDense(dense, from, to, execution.routines()));
            }
            RowView view = new RowView(rows);
            for (int row = from; row < to; row++) {
                view.moveTo(row);
                chunk.add(view);
            }
            return new Piece(chunk, new int[0]);
        }

        public ColumnStatistics build() {
            ColumnStatistics last = partialChunk;
            partialChunk = null;
            if (last == null) {
                return total == null ? new ColumnStatistics(width) : total;
            }
            return total == null ? last : total.plus(last);
        }
    }

    /** Returns an upper bound on the absolute values in each slot. Throws if a caller's array is not finite. */
    public static float[] maxAbs(DenseRows rows, Execution execution) {
        if (rows.maxAbs == null) {
            new Builder(rows.width(), execution).add(rows);
        }
        return Objects.requireNonNull(rows.maxAbs);
    }

    /**
     * Like {@link #add(RowView)} for a range of dense rows, with one column in each vector lane. Returns each slot's
     * largest {@link Magnitude}.
     */
    private int[] addDense(DenseRows dense, int from, int to, Routines routines) {
        ColumnSums sums = new ColumnSums(dense.stride);
        for (int column = 0; column < gaps.length; column++) {
            int slot = dense.slots[column];
            sums.origins[slot] = Float.floatToRawIntBits((float) stats[STRIDE * column + ORIGIN]);
            sums.nonZero[slot] = (int) nonZero(column);
            sums.sums[slot] = stats[STRIDE * column + SUM];
            sums.squares[slot] = stats[STRIDE * column + SQUARES];
        }
        BlockLoader loader = new BlockLoader(dense, 1, routines, 0);
        for (int row = from; row < to; row++) {
            loader.load(row);
            // The work is understated because there is only one pass: compiling the vector routine is worthwhile only
            // for many or long rows.
            routines.dense(Routine.SUMMARISE, 1 + loader.length / 16)
                    .summarise(loader.values, loader.offsets[0], loader.length, sums);
        }
        for (int column = 0; column < gaps.length; column++) {
            int slot = dense.slots[column];
            stats[STRIDE * column + ORIGIN] = Float.intBitsToFloat(sums.origins[slot]);
            stats[STRIDE * column + NON_ZERO] = sums.nonZero[slot];
            stats[STRIDE * column + SUM] = sums.sums[slot];
            stats[STRIDE * column + SQUARES] = sums.squares[slot];
            gaps[column] += sums.gaps[slot];
        }
        rows += to - from;
        return sums.maxAbs;
    }

    /**
     * Merges the statistics of later rows into this object, and returns it. The later sums are shifted to the origins
     * used here.
     */
    public ColumnStatistics plus(ColumnStatistics later) {
        rows += later.rows;
        for (int column = 0, base = 0; column < gaps.length; column++, base += STRIDE) {
            gaps[column] += later.gaps[column];
            double count = later.stats[base + NON_ZERO];
            if (stats[base + NON_ZERO] == 0) {
                stats[base + ORIGIN] = later.stats[base + ORIGIN];
            }
            double shift = later.stats[base + ORIGIN] - stats[base + ORIGIN];
            stats[base + NON_ZERO] += count;
            stats[base + SUM] += later.stats[base + SUM] + count * shift;
            stats[base + SQUARES] +=
                    later.stats[base + SQUARES] + shift * (2 * later.stats[base + SUM] + count * shift);
        }
        return this;
    }

    private void add(RowView row) {
        rows++;
        for (int i = 0; i < row.size; i++) {
            float value = row.values[row.firstValue + i];
            if (value != 0) {
                add(row.columns[row.firstColumn + i], value);
            }
        }
    }

    private void add(int column, float value) {
        int base = STRIDE * column;
        if (Float.isNaN(value)) {
            gaps[column]++;
            return;
        }
        // Sets the origin if this is the column's first value: the factor is 1 if the count was 0, and otherwise 0. A
        // branch would be mispredicted for each rare column, and resolved only after a cache miss.
        stats[base + ORIGIN] += value * ((Double.doubleToRawLongBits(stats[base + NON_ZERO]++) - 1) >>> 63);
        double offset = value - stats[base + ORIGIN];
        stats[base + SUM] += offset;
        stats[base + SQUARES] += offset * offset;
    }

    public int rows() {
        return rows;
    }

    /** Returns the number of cells that are not gaps. */
    public int present(int column) {
        return rows - gaps[column];
    }

    public double nonZero(int column) {
        return stats[STRIDE * column + NON_ZERO];
    }

    public double mean(int column) {
        return nonZero(column) == 0 ? 0 : meanOfNonZero(column) * (nonZero(column) / present(column));
    }

    private double meanOfNonZero(int column) {
        return stats[STRIDE * column + ORIGIN] + stats[STRIDE * column + SUM] / nonZero(column);
    }

    /** Returns the sum of the squared distances of the column's values from {@code centre}. */
    public double squaresAround(int column, double centre) {
        double zeros = (present(column) - nonZero(column)) * centre * centre;
        if (nonZero(column) == 0) {
            return zeros;
        }
        double sum = stats[STRIDE * column + SUM];
        double spread = Math.max(0, stats[STRIDE * column + SQUARES] - sum * sum / nonZero(column));
        double shift = meanOfNonZero(column) - centre;
        return spread + nonZero(column) * shift * shift + zeros;
    }

    public double meanSquaredLength() {
        double total = 0;
        for (int column = 0; column < gaps.length; column++) {
            total += squaresAround(column, 0) / rows;
        }
        return total;
    }

    public double totalVariance() {
        double total = 0;
        for (int column = 0; column < gaps.length; column++) {
            total += variance(column);
        }
        return total;
    }

    public double variance(int column) {
        return present(column) == 0 ? 0 : squaresAround(column, mean(column)) / present(column);
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        SparseDoubles.write(stats, out);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        stats = SparseDoubles.read(in);
    }
}
