package dev.perceptron.data;

import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.rows.Limits;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the features of a row mean. A model keeps this, so that later files are read the same way. */
public sealed interface Columns {
    /** Returns the number of features. */
    int width();

    /** Returns a feature's name. */
    String name(int feature);

    /**
     * A fixed number of unnamed features, from an array or an IDX file.
     *
     * @param width the number of features
     * @param imageWidth the pixels in a line if a row is an image, else 0
     */
    record Dense(int width, int imageWidth) implements Columns {
        /** Checks that an image has whole lines. */
        public Dense {
            if (width < 1 || imageWidth < 0 || (imageWidth > 0 && width % imageWidth != 0)) {
                throw new IllegalArgumentException("there must be at least one column, and an image needs whole lines");
            }
        }

        @Override
        public String name(int feature) {
            return imageWidth > 0 ? "pixel " + feature / imageWidth + ":" + feature % imageWidth : "feature " + feature;
        }
    }

    /**
     * Features known by index, from sparse rows or a LIBSVM file. Other data may be narrower or wider.
     *
     * @param width the highest index plus one
     * @param weightedLabels the labels of the file, if its lines start with {@code label:weight}; else none
     */
    record Indexed(int width, List<String> weightedLabels) implements Columns {
        /** Describes rows that came without weights. */
        public Indexed(int width) {
            this(width, List.of());
        }

        /** Checks the width against {@link Limits#SPARSE_COLUMNS}. */
        public Indexed {
            weightedLabels = List.copyOf(weightedLabels);
            if (width < 1 || width > Limits.SPARSE_COLUMNS) {
                throw new IllegalArgumentException("sparse data has 1 to " + Limits.SPARSE_COLUMNS + " columns");
            }
        }

        @Override
        public String name(int feature) {
            return "feature " + feature;
        }
    }

    /** What a column of a table is for. */
    enum Role {
        /** One feature. */
        NUMBER,
        /** One indicator feature for each value. */
        TEXT,
        /** The class. */
        LABEL,
        /** Nothing: an identifier, or ignored on request. */
        DROPPED,
        /** Free text: one feature for each word and pair of words, which counts it. A model weighs the counts by TF-IDF. */
        WORDS,
        /** Dates or times: one feature for the days since the earliest in training, and indicators for the weekday and perhaps the hour. */
        TIME
    }

    /** Which spellings of a text value or a label are taken for one. */
    enum Spelling {
        /** None: {@code 0250} is not {@code 250}, and {@code NA} is a value. */
        AS_WRITTEN,
        /** Those of one number, such as {@code +1} and {@code 1.0}, and those of {@code true} and {@code false}. */
        TIDIED,
        /** Those too, and values of more than one letter that have the same lower case. Models of format 2 have this. */
        ANY_CASE,
        /** Those too, with {@code İ}, {@code I}, {@code ı} and {@code i} as one letter, and {@code ß} as {@code ss}. */
        CASELESS
    }

    /** How a date such as {@code 01/02/2024} is read. */
    enum DateOrder {
        /** As 1 February. */
        DAY_FIRST,
        /** As 2 January. */
        MONTH_FIRST
    }

    /**
     * The times of a column in training. Later ones are held within this range.
     *
     * @param first the earliest, in days since 1970
     * @param last the latest
     * @param order null if every date had its year first
     */
    record Times(double first, double last, @Nullable DateOrder order) {}

    /**
     * How a table's training file was written. Later files are tried this way first.
     *
     * @param delimiter what separated its cells; empty if that is not known
     * @param quotes whether quotes enclose cells; null if they do by default
     * @param encoding the encoding that was named for it; empty if none was
     */
    record Dialect(String delimiter, @Nullable Boolean quotes, String encoding) {
        /** Says nothing about a file. */
        public static final Dialect UNKNOWN = new Dialect("", null, "");
    }

    /**
     * A column of a table.
     *
     * @param name its heading, or {@code column N} without a header
     * @param role what it is for
     * @param values the values of a text column, the terms of free text, or the weekdays and hours of times, in the order of their features; or the labels
     * @param spelling how cells are matched with those values, or with the classes
     * @param origin what is subtracted from a number before it is rounded to a float; mostly 0
     * @param times the range of a column of times; null for any other
     */
    record Column(
            String name, Role role, List<String> values, Spelling spelling, double origin, @Nullable Times times) {
        /** Describes a column that does not hold times. */
        public Column(String name, Role role, List<String> values, Spelling spelling, double origin) {
            this(name, role, values, spelling, origin, null);
        }

        /** Describes a column without an origin, whose values are {@link Spelling#TIDIED}. */
        public Column(String name, Role role, List<String> values) {
            this(name, role, values, Spelling.TIDIED, 0);
        }
        /** Copies the values. */
        public Column {
            values = List.copyOf(values);
            if ((role == Role.TIME) != (times != null)
                    || (times != null && values.size() != 7 && values.size() != 7 + 24)) {
                throw new IllegalArgumentException(
                        "a column of times, and no other, has a range, 7 weekdays, and 24 hours or none");
            }
        }

        /** Returns the number of features that the column makes. */
        public int features() {
            return switch (role) {
                case NUMBER -> 1;
                case TEXT, WORDS -> values.size();
                case TIME -> 1 + values.size();
                case LABEL, DROPPED -> 0;
            };
        }
    }

    /** The columns of a CSV file, in its order, which is also the order of the features. */
    final class Table implements Columns {
        private final List<Column> columns;
        private final boolean hasHeader;
        private final Dialect dialect;

        /** The column of each feature, and each column's first feature. */
        private final int[] owners;

        private final int[] firsts;

        /** Describes a table; {@code hasHeader} says whether the names came from the file. */
        public Table(List<Column> columns, boolean hasHeader) {
            this(columns, hasHeader, Dialect.UNKNOWN);
        }

        /** Describes a table, and how its file was written. */
        public Table(List<Column> columns, boolean hasHeader, Dialect dialect) {
            this.columns = List.copyOf(columns);
            this.hasHeader = hasHeader;
            this.dialect = dialect;
            firsts = new int[columns.size() + 1];
            for (int c = 0; c < columns.size(); c++) {
                firsts[c + 1] = firsts[c] + this.columns.get(c).features();
            }
            owners = new int[firsts[columns.size()]];
            for (int c = 0; c < columns.size(); c++) {
                Arrays.fill(owners, firsts[c], firsts[c + 1], c);
            }
        }

        /** Returns every column of the file. */
        public List<Column> columns() {
            return columns;
        }

        /** Returns whether the names came from the file. */
        public boolean hasHeader() {
            return hasHeader;
        }

        /** Returns how the file was written. */
        public Dialect dialect() {
            return dialect;
        }

        @Override
        public int width() {
            return owners.length;
        }

        @Override
        public String name(int feature) {
            Column column = columns.get(owners[feature]);
            int value = feature
                    - firsts[owners[feature]]
                    - (column.features() - column.values().size());
            return value < 0
                    ? column.name()
                    : column.name()
                            + (column.role() == Role.WORDS ? ": " : "=")
                            + column.values().get(value);
        }

        @Override
        public boolean equals(Object other) {
            return other == this
                    || (other instanceof Table table && withFeatures().equals(table.withFeatures()));
        }

        private List<List<?>> withFeatures() {
            return columns.stream()
                    .filter(column -> column.features() > 0)
                    .<List<?>>map(column -> Arrays.asList(
                            column.name(), column.role(), tidiedValues(column), column.origin(), column.times()))
                    .toList();
        }

        private static List<String> tidiedValues(Column column) {
            return column.role() == Role.TEXT && column.spelling() != Spelling.AS_WRITTEN
                    ? column.values().stream().map(Labels::canonical).toList()
                    : column.values();
        }

        @Override
        public int hashCode() {
            return withFeatures().hashCode();
        }
    }
}
