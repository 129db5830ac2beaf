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
import org.jspecify.annotations.Nullable;

/**
 * Parses a cell as a date, with or without a time of day. A time zone is accepted but ignored, so the weekday and the
 * hour are the local ones, as written.
 */
public final class Dates {
    public static final int DAY_SECONDS = 86_400;

    /** The date in days since 1970, read day first here and month first in the next field; NaN if invalid. */
    private float dayFirst;

    private float monthFirst;
    private double secondOfDay;
    private final char[] text;
    private final int end;
    private int position;

    /** How many digits the last number had. */
    private int digits;

    /** What may follow a time: AM or PM, and a zone. The holder class delays compiling the pattern. */
    private static final class Suffix {
        static final Pattern PATTERN = Pattern.compile(
                "(?i)\\h?([AP]M)? ?(?-i:Z|UTC|GMT|MSK|[A-Z]{1,3}[DSE]T)?([-+]\\d\\d?(:?\\d\\d)?)?( UTC|\\[[^\\]]*\\])?");
    }

    private Dates(char[] text, int from, int to) {
        this.text = text;
        position = from;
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
     * Parses a date and appends three values to a row: the days since 1970 read day first, the same read month first,
     * and the second of the day. If {@code order} is not null, both days are read in that order. Returns false, and
     * appends nothing, if the cell is a missing date.
     *
     * @throws IllegalArgumentException if the cell is not a date; the caller puts the cell's description in front of
     *     the message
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
        row.append(Math.min((float) date.secondOfDay, Math.nextDown((float) DAY_SECONDS)));
        return true;
    }

    /** Returns the names of a time column's one-hot features: the weekdays and, optionally, the hours. */
    public static List<String> indicators(boolean hasHours) {
        List<String> names =
                new ArrayList<>(List.of("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"));
        if (hasHours) {
            for (int hour = 0; hour < 24; hour++) {
                names.add((hour < 10 ? "0" : "") + hour + ":00");
            }
        }
        return names;
    }

    private boolean read(Columns.@Nullable DateOrder order) {
        int first = readNumber();
        boolean isWellFormed = position < end && readDate(first, text[position++]) && (position == end || readTime());
        if (order == Columns.DateOrder.MONTH_FIRST) {
            dayFirst = monthFirst;
        } else if (order == Columns.DateOrder.DAY_FIRST) {
            monthFirst = dayFirst;
        }
        return isWellFormed && !(Float.isNaN(dayFirst) && Float.isNaN(monthFirst));
    }

    /**
     * Reads the rest of a date after its first number and separator. A two-digit year is accepted only with slashes, or
     * with dots and a two-digit day and month, since 1.2.10 is more often a version number.
     */
    private boolean readDate(int first, char separator) {
        int firstDigits = digits;
        int middle = readNumber();
        int middleDigits = digits;
        if ("-/.".indexOf(separator) < 0 || middleDigits > 2 || !skip(separator)) {
            return false;
        }
        int last = readNumber();
        if (firstDigits == 4) {
            dayFirst = monthFirst = epochDay(first, middle, last);
            return digits <= 2;
        }
        int year = digits != 2 ? last : last + (last < 69 ? 2000 : 1900);
        dayFirst = epochDay(year, middle, first);
        monthFirst = epochDay(year, first, middle);
        return firstDigits <= 2
                && ((digits == 4 && (Math.abs(year - 2000) < 300 || year == 9999))
                        || (digits == 2
                                && (separator == '/' || (separator == '.' && firstDigits + middleDigits == 4))));
    }

    private static float epochDay(int year, int month, int day) {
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
        int hour = readNumber();
        isWellFormed &= digits > 0 && digits <= 2 && skip(':');
        int minute = readNumber();
        isWellFormed &= digits == 2;
        double seconds = 0;
        if (skip(':')) {
            seconds = readNumber();
            isWellFormed &= digits == 2;
            if (skip('.') || skip(',')) {
                seconds += readNumber() / Math.pow(10, digits);
            }
        }

        if (position < end && !(position + 1 == end && text[position] == 'Z')) {
            Matcher suffix = Suffix.PATTERN.matcher(CharBuffer.wrap(text, position, end - position));
            if (!suffix.matches() || (suffix.group(1) != null && hour > 12)) {
                return false;
            }
            if (suffix.group(1) != null) {
                hour = hour % 12 + (suffix.group(1).equalsIgnoreCase("PM") ? 12 : 0);
            }
        }
        secondOfDay = 3600 * hour + 60 * minute + seconds;
        return isWellFormed && minute < 60 && seconds < 61 && (hour < 24 || secondOfDay == DAY_SECONDS);
    }

    private boolean skip(char c) {
        boolean isThere = position < end && text[position] == c;
        position += isThere ? 1 : 0;
        return isThere;
    }

    /** Reads up to nine digits as an integer, and sets {@link #digits}. */
    private int readNumber() {
        int value = 0;
        for (digits = 0; position < end && digits < 9 && Numbers.isDigit(text[position]); digits++) {
            value = 10 * value + text[position++] - '0';
        }
        return value;
    }
}
