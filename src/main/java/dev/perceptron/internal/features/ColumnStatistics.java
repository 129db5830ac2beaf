package dev.perceptron.internal.features;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowScan;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.SparseDoubles;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Each column's mean and spread, in one pass over the non-zero values in row order, so that every layout gives the same
 * bits. Sums are taken around a column's first non-zero value, which keeps a large mean from swamping the spread.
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

    /** Rows of bytes that are not in the figures yet; null unless all rows so far were bytes. */
    private transient @Nullable ByteTotals waiting;

    /** While there are such rows: the columns without an origin. */
    private int[] unseen = {};

    ColumnStatistics(int width) {
        figures = new double[Capacity.of((long) FIGURES * width)];
        gaps = new int[width];
    }

    /** Threads share the columns, and not the rows, so that they cannot change the order of a sum. */
    public static ColumnStatistics of(RowScan scan, int width, int threads) {
        int parts = scan instanceof RowSource source
                ? Math.min(
                        1 + width / 8,
                        Workers.worthwhile(Math.min(threads, 8), 4 * source.nonZerosPerRow() * source.count()))
                : 1;
        ColumnStatistics all = new ColumnStatistics(width);
        try (Workers workers = new Workers(parts)) {
            workers.run(parts, part -> {
                int from = Workers.share(width, part, parts);
                int to = Workers.share(width, part + 1, parts);
                ColumnStatistics own = parts == 1 ? all : new ColumnStatistics(to - from);
                (parts == 1 ? scan : scan.map(row -> row.slice(from, to))).forEach(own::add);
                own.settle();
                System.arraycopy(own.figures, 0, all.figures, FIGURES * from, own.figures.length);
                System.arraycopy(own.gaps, 0, all.gaps, from, own.gaps.length);
                all.rows = own.rows;
            });
        }
        return all;
    }

    /** Adds the statistics of later rows to these, whose origins stay. */
    ColumnStatistics plus(ColumnStatistics later) {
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

    void widen(int width) {
        figures = Arrays.copyOf(figures, Capacity.of((long) FIGURES * width));
        gaps = Arrays.copyOf(gaps, width);
    }

    /** Sums of bytes are exact in any order, so they can take a shorter way, unless they set a column's origin. */
    void add(Row row) {
        if (!row.isBytes()) {
            settle();
            waiting = null;
        } else if (rows == 0) {
            waiting = new ByteTotals(gaps.length);
            unseen = new int[gaps.length];
            Arrays.setAll(unseen, column -> column);
        }
        rows++;
        if (waiting == null) {
            addEntries(row);
        } else if (hasUnseenColumn(row.bytes())) {
            addEntries(row);
            dropSeenColumns();
        } else {
            waiting.add(row.bytes());
            if (waiting.rows() == ByteTotals.MOST_ROWS) {
                settle();
            }
        }
    }

    private boolean hasUnseenColumn(byte[] row) {
        int any = 0;
        for (int column : unseen) {
            any |= row[column];
        }
        return any != 0;
    }

    private void dropSeenColumns() {
        int kept = 0;
        for (int column : unseen) {
            if (nonZero(column) == 0) {
                unseen[kept++] = column;
            }
        }
        unseen = Arrays.copyOf(unseen, kept);
    }

    private void settle() {
        if (waiting == null) {
            return;
        }
        for (int column = 0; column < gaps.length; column++) {
            int at = FIGURES * column;
            long origin = (long) figures[at + ORIGIN];
            long offsets = waiting.sum(column) - origin * waiting.count(column);
            figures[at + NON_ZERO] += (double) waiting.count(column);
            figures[at + SUM] += (double) offsets;
            figures[at + SQUARES] += (double) (waiting.squares(column) - origin * (waiting.sum(column) + offsets));
        }
        waiting.clear();
    }

    private void addEntries(Row row) {
        if (row.isSparse()) {
            for (int i = 0; i < row.size(); i++) {
                add(row.columns()[i], row.values()[i]);
            }
            return;
        }
        float[] values = row.toFloats(row.size());
        for (int column = 0; column < row.size(); column++) {
            if (values[column] != 0) {
                add(column, values[column]);
            }
        }
    }

    private void add(int column, float value) {
        int at = FIGURES * column;
        if (Float.isNaN(value)) {
            gaps[column]++;
            return;
        }
        if (figures[at + NON_ZERO]++ == 0) {
            figures[at + ORIGIN] = value;
        }
        double offset = value - figures[at + ORIGIN];
        figures[at + SUM] += offset;
        figures[at + SQUARES] += offset * offset;
    }

    int rows() {
        return rows;
    }

    /** Returns the number of cells that are not gaps. */
    int present(int column) {
        return rows - gaps[column];
    }

    double nonZero(int column) {
        return figures[FIGURES * column + NON_ZERO];
    }

    double mean(int column) {
        return nonZero(column) == 0 ? 0 : meanOfNonZero(column) * (nonZero(column) / present(column));
    }

    private double meanOfNonZero(int column) {
        return figures[FIGURES * column + ORIGIN] + figures[FIGURES * column + SUM] / nonZero(column);
    }

    /** Returns the sum of the squared distances of the column's values from {@code centre}. */
    double squaresAround(int column, double centre) {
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

    double variance(int column) {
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
