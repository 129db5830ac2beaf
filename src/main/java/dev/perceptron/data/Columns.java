package dev.perceptron.data;

import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.rows.Limits;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A description of a row's features: their number, their names and, for a table, how cells are encoded. A model stores
 * it, so that later files are encoded in the same way as the training data.
 */
public sealed interface Columns {
    /** Returns the number of features. */
    int width();

    /** Returns a feature's name. */
    String name(int feature);

    /**
     * A fixed number of unnamed features, from an array or an IDX file.
     *
     * @param width the number of features
     * @param imageWidth the image's width in pixels if each row is an image, and otherwise 0
     */
    record Dense(int width, int imageWidth) implements Columns {
        /** Checks that the width is positive, and for an image a multiple of the image's width. */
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
     * Features identified by index, from sparse rows or a LIBSVM file. A model with these columns also accepts sparse
     * data of another width.
     *
     * @param width the highest index plus one
     * @param weightedLabels the file's labels if its lines start with {@code label:weight}, and otherwise empty
     */
    record Indexed(int width, List<String> weightedLabels) implements Columns {
        /** Creates columns for rows without {@code label:weight} prefixes. */
        public Indexed(int width) {
            this(width, List.of());
        }

        /** Checks that the width is positive and within the limit for sparse data. */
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

    /** The role of a table's column, which determines the features that it is encoded as. */
    enum Role {
        /** A numeric column: one feature. */
        NUMBER,
        /** A categorical column: one indicator feature (0 or 1) for each distinct value. */
        TEXT,
        /** The class label: no features. */
        LABEL,
        /** An unused column, such as an identifier or one that the caller asked to ignore: no features. */
        DROPPED,
        /**
         * Free text: one count feature for each word and each pair of adjacent words. A model weights the counts by
         * TF-IDF.
         */
        WORDS,
        /**
         * Dates or times: one feature for the days since the earliest time in training, 7 indicators for the weekday,
         * and optionally 24 for the hour.
         */
        TIME
    }

    /** The rule for when two spellings of a text value or label count as the same value. */
    enum Spelling {
        /**
         * Only identical text matches: {@code 0250} differs from {@code 250}, and {@code NA} is not a missing value.
         */
        AS_WRITTEN,
        /**
         * Equal numbers match, such as {@code +1} and {@code 1.0}. So do {@code true} and {@code false} in any case.
         */
        TIDIED,
        /**
         * Like {@link #TIDIED}, and values of more than one letter also match if they are equal in lower case. Model
         * files of format 2 use this rule.
         */
        ANY_CASE,
        /**
         * Like {@link #ANY_CASE}, and {@code İ}, {@code I}, {@code ı} and {@code i} also count as one letter, and
         * {@code ß} as {@code ss}.
         */
        CASELESS
    }

    /** The order of day and month in an ambiguous date such as {@code 01/02/2024}. */
    enum DateOrder {
        /** As 1 February. */
        DAY_FIRST,
        /** As 2 January. */
        MONTH_FIRST
    }

    /**
     * The range and date format of a time column in training. When other data is encoded, its day counts are clamped to
     * this range.
     *
     * @param first the earliest time, in days since 1970
     * @param last the latest time, in days since 1970
     * @param order the order of day and month; null if every date started with its year
     */
    record Times(double first, double last, @Nullable DateOrder order) {}

    /**
     * The CSV dialect of the training file, which is tried first when other files are read for the model.
     *
     * @param delimiter the cell separator; empty if unknown
     * @param quotes whether double quotes enclose cells; null for the default, which is that they do
     * @param encoding the character encoding that the caller specified; empty if none was, or if it is a UTF
     */
    record Dialect(String delimiter, @Nullable Boolean quotes, String encoding) {
        /** The dialect of a table about whose file nothing is known. */
        public static final Dialect UNKNOWN = new Dialect("", null, "");
    }

    /**
     * A column of a table.
     *
     * @param name the column's heading, or {@code column N} if the file has no header
     * @param role how the column is encoded
     * @param values in feature order, the categories of a text column, the terms of free text, or the weekdays and
     *     hours of a time column; for the label column, the labels
     * @param spelling how cells are matched with those values, or with the classes
     * @param origin an offset that is subtracted from each number before it is rounded to a float. It is 0 unless the
     *     values are so large and close together that floats could not tell them apart.
     * @param times the range of a time column; null for any other role
     */
    record Column(
            String name, Role role, List<String> values, Spelling spelling, double origin, @Nullable Times times) {
        /** Creates a column of any role but {@link Role#TIME}. */
        public Column(String name, Role role, List<String> values, Spelling spelling, double origin) {
            this(name, role, values, spelling, origin, null);
        }

        /** Creates a column with origin 0 and the spelling rule {@link Spelling#TIDIED}. */
        public Column(String name, Role role, List<String> values) {
            this(name, role, values, Spelling.TIDIED, 0);
        }

        /** Copies the values, and checks that a time column has a range and the right number of values. */
        public Column {
            values = List.copyOf(values);
            if ((role == Role.TIME) != (times != null)
                    || (times != null && values.size() != 7 && values.size() != 7 + 24)) {
                throw new IllegalArgumentException(
                        "a column of times, and no other, has a range, 7 weekdays, and 24 hours or none");
            }
        }

        /** Returns the number of features that the column is encoded as. */
        public int features() {
            return switch (role) {
                case NUMBER -> 1;
                case TEXT, WORDS -> values.size();
                case TIME -> 1 + values.size();
                case LABEL, DROPPED -> 0;
            };
        }
    }

    /**
     * The columns of a CSV file, in file order, which is also the order of the features. Two tables are equal if they
     * encode the same features; the label column, dropped columns and the dialect are not compared.
     */
    final class Table implements Columns {
        private final List<Column> columns;
        private final boolean hasHeader;
        private final Dialect dialect;

        /** For each feature, the index of its column. */
        private final int[] columnOfFeature;

        /** For each column, the index of its first feature; the last entry is the width. */
        private final int[] firstFeatures;

        /** Creates a table with an unknown dialect; {@code hasHeader} says whether the names came from the file. */
        public Table(List<Column> columns, boolean hasHeader) {
            this(columns, hasHeader, Dialect.UNKNOWN);
        }

        /** Creates a table with the dialect of its file. */
        public Table(List<Column> columns, boolean hasHeader, Dialect dialect) {
            this.columns = List.copyOf(columns);
            this.hasHeader = hasHeader;
            this.dialect = dialect;
            firstFeatures = new int[columns.size() + 1];
            for (int c = 0; c < columns.size(); c++) {
                firstFeatures[c + 1] = firstFeatures[c] + this.columns.get(c).features();
            }
            columnOfFeature = new int[firstFeatures[columns.size()]];
            for (int c = 0; c < columns.size(); c++) {
                Arrays.fill(columnOfFeature, firstFeatures[c], firstFeatures[c + 1], c);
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

        /** Returns the file's CSV dialect. */
        public Dialect dialect() {
            return dialect;
        }

        @Override
        public int width() {
            return columnOfFeature.length;
        }

        @Override
        public String name(int feature) {
            Column column = columns.get(columnOfFeature[feature]);
            // A number, and the day count of a time, come before any values and are named after the column alone.
            int unnamed = column.features() - column.values().size();
            int value = feature - firstFeatures[columnOfFeature[feature]] - unnamed;
            return value < 0
                    ? column.name()
                    : column.name()
                            + (column.role() == Role.WORDS ? ": " : "=")
                            + column.values().get(value);
        }

        @Override
        public boolean equals(Object other) {
            return other == this
                    || (other instanceof Table table && comparisonKey().equals(table.comparisonKey()));
        }

        private List<List<?>> comparisonKey() {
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
            return comparisonKey().hashCode();
        }
    }
}
