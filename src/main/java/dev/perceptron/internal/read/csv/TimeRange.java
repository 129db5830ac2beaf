package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Dates;
import org.jspecify.annotations.Nullable;

/** The times of a training file's column, under each order of day and month, and the lines that speak for either. */
final class TimeRange {
    private static final Columns.DateOrder[] ORDERS = Columns.DateOrder.values();

    private final double[] first = {Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY};
    private final double[] last = {Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY};

    /** The first line with a date that does not exist in each order, and the first that exists in both and differs; else 0. */
    private final long[] misfits = new long[2];

    private long doubt;
    boolean hasHours;

    /** Adds the values that {@link Dates#append} wrote. */
    void add(float[] cells, int at, long line) {
        for (int order = 0; order < 2; order++) {
            double time = cells[at + order] + (double) cells[at + 2] / Dates.DAY_SECONDS;
            if (Double.isNaN(time)) {
                misfits[order] = misfits[order] == 0 ? line : misfits[order];
            } else {
                first[order] = Math.min(first[order], time);
                last[order] = Math.max(last[order], time);
            }
        }
        doubt = doubt == 0 && Math.abs(cells[at] - cells[at + 1]) > 0 ? line : doubt;
        hasHours |= cells[at + 2] > 0;
    }

    /** Returns the range in the order that the user has {@code given} or the dates prove. */
    Columns.Times settled(Columns.@Nullable DateOrder given, CsvHead head, int column) throws BadFileException {
        if (misfits[0] > 0 && misfits[1] > 0) {
            throw head.bad("line " + misfits[1] + head.place(column) + "the date has its day first, and that on line "
                    + misfits[0] + " its month; write them in one order");
        } else if (misfits[0] == 0 && misfits[1] == 0 && doubt > 0) {
            throw head.bad(
                    "line " + doubt + head.place(column)
                            + "every date could have its day or its month first; say `dates day-first` or `dates month-first`, or name the column in `text`");
        }
        int order = misfits[0] > 0 ? 1 : 0;
        return new Columns.Times(first[order], last[order], misfits[0] == misfits[1] ? given : ORDERS[order]);
    }
}
