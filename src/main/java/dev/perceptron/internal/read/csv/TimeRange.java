package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Dates;
import org.jspecify.annotations.Nullable;

/**
 * The range of a time column in a training file. It is tracked for both day-first and month-first dates, together with
 * the evidence for each order.
 */
final class TimeRange {
    private static final Columns.DateOrder[] ORDERS = Columns.DateOrder.values();

    private final double[] first = {Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY};
    private final double[] last = {Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY};

    /** For each order, the first line whose date is invalid in that order, or 0. */
    private final long[] firstInvalid = new long[2];

    /** The first line whose date is valid in both orders and means different days, or 0. */
    private long firstAmbiguous;

    boolean hasHours;

    /** Adds the three values that {@link Dates#append} wrote: the day in each order, and the second of the day. */
    void add(float[] cells, int start, long line) {
        for (int order = 0; order < 2; order++) {
            double time = cells[start + order] + (double) cells[start + 2] / Dates.DAY_SECONDS;
            if (!Double.isNaN(time)) {
                first[order] = Math.min(first[order], time);
                last[order] = Math.max(last[order], time);
            } else if (firstInvalid[order] == 0) {
                firstInvalid[order] = line;
            }
        }
        if (firstAmbiguous == 0 && Math.abs(cells[start] - cells[start + 1]) > 0) {
            firstAmbiguous = line;
        }
        hasHours |= cells[start + 2] > 0;
    }

    /**
     * Returns the range in the order that the user requested or that the dates imply. Throws if they are ambiguous or
     * mix both orders.
     */
    Columns.Times toTimes(Columns.@Nullable DateOrder requested, CsvHead head, int column) throws BadFileException {
        if (firstInvalid[0] > 0 && firstInvalid[1] > 0) {
            throw head.context.error(
                    "line " + firstInvalid[1] + head.place(column) + "the date has its day first, and that on line "
                            + firstInvalid[0] + " its month; write them in one order");
        } else if (firstInvalid[0] == 0 && firstInvalid[1] == 0 && firstAmbiguous > 0) {
            throw head.context.error(
                    "line " + firstAmbiguous + head.place(column)
                            + "every date could have its day or its month first; say `dates day-first` or `dates month-first`, or name the column in `text`");
        }
        int order = firstInvalid[0] > 0 ? 1 : 0;
        return new Columns.Times(
                first[order], last[order], firstInvalid[0] == firstInvalid[1] ? requested : ORDERS[order]);
    }
}
