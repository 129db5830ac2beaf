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
import org.jspecify.annotations.Nullable;

/**
 * Each column's mean and spread. The rows are cut into chunks whose size depends on the width alone. A chunk's non-zero values are summed in
 * row order, and the chunks are merged in order, so every layout, number of threads and window from disk gives the same bits. Sums are taken
 * around a column's first non-zero value, which keeps a large mean from swamping the spread.
 */
public final class ColumnStatistics implements Serializable {
    private static final long serialVersionUID = 1;
    // A column's figures lie together, to cost a sparse row one cache line.
    private static final int ORIGIN = 0;
    private static final int NON_ZERO = 1;
    private static final int SUM = 2;
    private static final int SQUARES = 3;
    private static final int FIGURES = 4;

    private transient double[] figures;
    private int[] gaps;
    private int rows;

    public ColumnStatistics(int width) {
        figures = new double[Capacity.of((long) FIGURES * width)];
        gaps = new int[width];
    }

    /** Takes the statistics of rows that come a window at a time. */
    public static final class Builder {
        /** Some rows of a chunk, and for dense ones the bits of each slot's largest absolute value. */
        @SuppressWarnings("ArrayRecordComponent")
        private record Piece(ColumnStatistics chunk, int[] maxAbs) {}

        private final int width;
        private final int chunkRows;
        private final Execution execution;
        private @Nullable ColumnStatistics total;

        /** The last chunk, if the last window ended within it. */
        private @Nullable ColumnStatistics open;

        public Builder(int width, Execution execution) {
            this.width = width;
            this.execution = execution;
            // A chunk is enough work for a task, and takes longer to sum than to merge.
            chunkRows = Math.max(2048, Math.max(4 * Rows.CHUNK / width, width / 6));
        }

        /** Adds the next rows, on all threads. A pass over rows of floats also finds their peaks, and so checks a caller's array. */
        public Builder add(RowSource rows) {
            ColumnStatistics carried = open;
            int skipped = carried == null ? 0 : carried.rows;
            int[] maxAbs = new int[rows instanceof FloatRows floats ? floats.stride : 0];
            execution
                    .workers()
                    .<Piece>mapInOrder(
                            Workers.affordable(execution.workers().threads(), 3.0 * Double.BYTES * FIGURES * width),
                            number -> {
                                long from = Math.max(0, (long) number * chunkRows - skipped);
                                int to = (int) Math.min(rows.count(), (number + 1L) * chunkRows - skipped);
                                return from >= to
                                        ? null
                                        : () -> sum(
                                                rows,
                                                (int) from,
                                                to,
                                                number == 0 && carried != null ? carried : new ColumnStatistics(width));
                            },
                            piece -> {
                                Arrays.setAll(maxAbs, slot -> Math.max(maxAbs[slot], piece.maxAbs[slot]));
                                open = piece.chunk;
                                if (piece.chunk.rows == chunkRows) {
                                    total = build();
                                }
                            });
            if (rows instanceof FloatRows floats) {
                floats.setPeaks(maxAbs);
            }
            return this;
        }

        private Piece sum(RowSource rows, int from, int to, ColumnStatistics chunk) {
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
            ColumnStatistics last = open;
            open = null;
            return total == null
                    ? Objects.requireNonNullElseGet(last, () -> new ColumnStatistics(width))
                    : last == null ? total : total.plus(last);
        }
    }

    /** Returns, for each slot of some rows, a bound on the absolute values in it. Refuses a caller's array that is not finite. */
    public static float[] maxAbs(DenseRows rows, Execution execution) {
        if (rows.maxAbs == null) {
            new Builder(rows.width(), execution).add(rows);
        }
        return Objects.requireNonNull(rows.maxAbs);
    }

    /** Does as {@link #add(RowView)} for each of some dense rows, with the columns across the lanes, and returns the bits of their peaks. */
    private int[] addDense(DenseRows dense, int from, int to, Routines routines) {
        ColumnSums sums = new ColumnSums(dense.stride);
        for (int column = 0; column < gaps.length; column++) {
            int slot = dense.slots[column];
            sums.origins[slot] = Float.floatToRawIntBits((float) figures[FIGURES * column + ORIGIN]);
            sums.nonZero[slot] = (int) nonZero(column);
            sums.sums[slot] = figures[FIGURES * column + SUM];
            sums.squares[slot] = figures[FIGURES * column + SQUARES];
        }
        BlockLoader loader = new BlockLoader(dense, 1, routines, 0);
        for (int row = from; row < to; row++) {
            loader.load(row);
            // This is one pass, so its work is counted low: the routine should be compiled only for many or long rows.
            routines.dense(Routine.SUMMARISE, 1 + loader.length / 16)
                    .summarise(loader.values, loader.offsets[0], loader.length, sums);
        }
        for (int column = 0; column < gaps.length; column++) {
            int slot = dense.slots[column];
            figures[FIGURES * column + ORIGIN] = Float.intBitsToFloat(sums.origins[slot]);
            figures[FIGURES * column + NON_ZERO] = sums.nonZero[slot];
            figures[FIGURES * column + SUM] = sums.sums[slot];
            figures[FIGURES * column + SQUARES] = sums.squares[slot];
            gaps[column] += sums.gaps[slot];
        }
        rows += to - from;
        return sums.maxAbs;
    }

    /** Adds the statistics of later rows to these, whose origins stay. */
    public ColumnStatistics plus(ColumnStatistics later) {
        rows += later.rows;
        for (int column = 0, at = 0; column < gaps.length; column++, at += FIGURES) {
            gaps[column] += later.gaps[column];
            double count = later.figures[at + NON_ZERO];
            if (figures[at + NON_ZERO] == 0) {
                figures[at + ORIGIN] = later.figures[at + ORIGIN];
            }
            double shift = later.figures[at + ORIGIN] - figures[at + ORIGIN];
            figures[at + NON_ZERO] += count;
            figures[at + SUM] += later.figures[at + SUM] + count * shift;
            figures[at + SQUARES] +=
                    later.figures[at + SQUARES] + shift * (2 * later.figures[at + SUM] + count * shift);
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
        int at = FIGURES * column;
        if (Float.isNaN(value)) {
            gaps[column]++;
            return;
        }
        // The first value becomes the origin. A branch would be mispredicted for each rare column, and only after its
        // cache miss.
        figures[at + ORIGIN] += value * ((Double.doubleToRawLongBits(figures[at + NON_ZERO]++) - 1) >>> 63);
        double offset = value - figures[at + ORIGIN];
        figures[at + SUM] += offset;
        figures[at + SQUARES] += offset * offset;
    }

    public int rows() {
        return rows;
    }

    /** Returns the number of cells that are not gaps. */
    public int present(int column) {
        return rows - gaps[column];
    }

    public double nonZero(int column) {
        return figures[FIGURES * column + NON_ZERO];
    }

    public double mean(int column) {
        return nonZero(column) == 0 ? 0 : meanOfNonZero(column) * (nonZero(column) / present(column));
    }

    private double meanOfNonZero(int column) {
        return figures[FIGURES * column + ORIGIN] + figures[FIGURES * column + SUM] / nonZero(column);
    }

    /** Returns the sum of the squared distances of the column's values from {@code centre}. */
    public double squaresAround(int column, double centre) {
        double zeros = (present(column) - nonZero(column)) * centre * centre;
        if (nonZero(column) == 0) {
            return zeros;
        }
        double sum = figures[FIGURES * column + SUM];
        double spread = Math.max(0, figures[FIGURES * column + SQUARES] - sum * sum / nonZero(column));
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
        SparseDoubles.write(figures, out);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        figures = SparseDoubles.read(in);
    }
}
