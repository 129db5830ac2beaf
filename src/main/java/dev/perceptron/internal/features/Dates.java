package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.RowBlock;
import java.nio.CharBuffer;
import java.time.LocalDate;
import java.time.Month;
import java.time.chrono.IsoChronology;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A cell that is read as a date, with or without a time of day. A zone is passed over, so the weekday and the hour are those that are written. */
public final class Dates {
    public static final int DAY_SECONDS = 86_400;

    /** The days since 1970 if the day is written before the month, and if the month is first; NaN if there is no such date. */
    private float dayFirst;

    private float monthFirst;
    private double second;
    private final char[] text;
    private final int end;
    private int at;

    /** How many digits the last number had. */
    private int digits;

    /** Compiled only when something follows the time. */
    private static final class Suffix {
        static final Pattern PATTERN = Pattern.compile(
                "(?i)\\h?([AP]M)? ?(?-i:Z|UTC|GMT|MSK|[A-Z]{1,3}[DSE]T)?([-+]\\d\\d?(:?\\d\\d)?)?( UTC|\\[[^\\]]*\\])?");
    }

    private Dates(char[] text, int from, int to) {
        this.text = text;
        at = from;
        end = to;
    }

    /** Returns whether a cell is a date in either order. */
    public static boolean isDate(String cell) {
        return new Dates(cell.toCharArray(), 0, cell.length()).read(null);
    }

    /** Returns whether a cell is one of the ways in which databases and pandas write a missing date. */
    public static boolean isMissing(String cell) {
        return cell.equals("NaT")
                || cell.equals("None")
                || cell.equals("-")
                || cell.equals("\\N")
                || cell.startsWith("0000-00-00");
    }

    /**
     * Adds three values to a row: the day in each order, and the second of that day. If the {@code order} is given, both days follow it. Returns false, and adds nothing, if the date is missing.
     *
     * @throws IllegalArgumentException with the end of a sentence about the cell, if it is no date
     */
    public static boolean append(char[] text, int from, int to, Columns.@Nullable DateOrder order, RowBlock row) {
        Dates date = new Dates(text, from, to);
        if (!date.read(order)) {
            if (isMissing(new String(text, from, to - from))) {
                return false;
            }
            throw new IllegalArgumentException(" is not a date"
                    + (order == null
                            ? ""
                            : " with the " + (order == Columns.DateOrder.DAY_FIRST ? "day" : "month") + " first"));
        }
        row.append(date.dayFirst);
        row.append(date.monthFirst);
        row.append(Math.min((float) date.second, Math.nextDown((float) DAY_SECONDS)));
        return true;
    }

    /** Returns the indicators of a column of times. */
    public static List<String> indicators(boolean hasHours) {
        List<String> names =
                new ArrayList<>(List.of("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"));
        IntStream.range(0, hasHours ? 24 : 0).forEach(hour -> names.add((hour < 10 ? "0" : "") + hour + ":00"));
        return names;
    }

    private boolean read(Columns.@Nullable DateOrder order) {
        int first = number();
        boolean isWellFormed = at < end && readDate(first, text[at++]) && (at == end || readTime());
        dayFirst = order == Columns.DateOrder.MONTH_FIRST ? monthFirst : dayFirst;
        monthFirst = order == Columns.DateOrder.DAY_FIRST ? dayFirst : monthFirst;
        return isWellFormed && !(Float.isNaN(dayFirst) && Float.isNaN(monthFirst));
    }

    /** A year of two digits counts only with slashes, or with dots and leading zeros, since 1.2.10 is more often a version. */
    private boolean readDate(int first, char separator) {
        int firstDigits = digits;
        int middle = number();
        int middleDigits = digits;
        if ("-/.".indexOf(separator) < 0 || middleDigits > 2 || !skip(separator)) {
            return false;
        }
        int last = number();
        if (firstDigits == 4) {
            dayFirst = monthFirst = day(first, middle, last);
            return digits <= 2;
        }
        int year = digits != 2 ? last : last + (last < 69 ? 2000 : 1900);
        dayFirst = day(year, middle, first);
        monthFirst = day(year, first, middle);
        return firstDigits <= 2
                && ((digits == 4 && (Math.abs(year - 2000) < 300 || year == 9999))
                        || (digits == 2
                                && (separator == '/' || (separator == '.' && firstDigits + middleDigits == 4))));
    }

    private static float day(int year, int month, int day) {
        boolean exists = year <= 9999
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(IsoChronology.INSTANCE.isLeapYear(year));
        return exists ? (float) LocalDate.of(year, month, day).toEpochDay() : Float.NaN;
    }

    private boolean readTime() {
        skip(',');
        boolean isWellFormed = skip('T') || skip(' ');
        skip(' ');
        int hour = number();
        isWellFormed &= digits > 0 && digits <= 2 && skip(':');
        int minute = number();
        isWellFormed &= digits == 2;
        double seconds = 0;
        if (skip(':')) {
            seconds = number();
            isWellFormed &= digits == 2;
            seconds += skip('.') || skip(',') ? number() / Math.pow(10, digits) : 0;
        }

        if (at < end && !(at + 1 == end && text[at] == 'Z')) {
            Matcher suffix = Suffix.PATTERN.matcher(CharBuffer.wrap(text, at, end - at));
            if (!suffix.matches() || (suffix.group(1) != null && hour > 12)) {
                return false;
            }
            hour = suffix.group(1) == null ? hour : hour % 12 + (suffix.group(1).equalsIgnoreCase("PM") ? 12 : 0);
        }
        second = 3600 * hour + 60 * minute + seconds;
        return isWellFormed && minute < 60 && seconds < 61 && (hour < 24 || second == DAY_SECONDS);
    }

    private boolean skip(char c) {
        boolean isThere = at < end && text[at] == c;
        at += isThere ? 1 : 0;
        return isThere;
    }

    private int number() {
        int value = 0;
        for (digits = 0; at < end && digits < 9 && Numbers.isDigit(text[at]); digits++) {
            value = 10 * value + text[at++] - '0';
        }
        return value;
    }
}
