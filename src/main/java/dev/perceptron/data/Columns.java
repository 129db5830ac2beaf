package dev.perceptron.data;

import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.rows.Limits;
import java.util.ArrayList;
import java.util.List;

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
     */
    record Indexed(int width) implements Columns {
        /** Checks the width against {@link Limits#SPARSE_COLUMNS}. */
        public Indexed {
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
        WORDS
    }

    /** Which spellings of a text value or a label are taken for one. */
    enum Spelling {
        /** None: {@code 0250} is not {@code 250}, and {@code NA} is a value. */
        AS_WRITTEN,
        /** Those of one number, such as {@code +1} and {@code 1.0}, and those of {@code true} and {@code false}. */
        TIDIED,
        /** Those too, and values of more than one letter that differ only in case. */
        ANY_CASE
    }

    /**
     * A column of a table.
     *
     * @param name its heading, or {@code column N} without a header
     * @param role what it is for
     * @param values the values of a text column, or the terms of free text, in the order of their features
     * @param spelling how cells are matched with those values, or with the classes
     * @param origin what is subtracted from a number before it is rounded to a float; mostly 0
     */
    record Column(String name, Role role, List<String> values, Spelling spelling, double origin) {
        /** Describes a column without an origin, whose values are {@link Spelling#TIDIED}. */
        public Column(String name, Role role, List<String> values) {
            this(name, role, values, Spelling.TIDIED, 0);
        }
        /** Copies the values. */
        public Column {
            values = List.copyOf(values);
        }

        /** Returns the number of features that the column makes. */
        public int features() {
            return role == Role.NUMBER ? 1 : role == Role.TEXT || role == Role.WORDS ? values.size() : 0;
        }
    }

    /** The columns of a CSV file, in its order, which is also the order of the features. */
    final class Table implements Columns {
        private final List<Column> columns;
        private final boolean hasHeader;
        private final List<String> names = new ArrayList<>();

        /** Describes a table; {@code hasHeader} says whether the names came from the file. */
        public Table(List<Column> columns, boolean hasHeader) {
            this.columns = List.copyOf(columns);
            this.hasHeader = hasHeader;
            for (Column column : columns) {
                for (int i = 0; i < column.features(); i++) {
                    names.add(
                            column.role() == Role.NUMBER
                                    ? column.name()
                                    : column.name()
                                            + (column.role() == Role.TEXT ? "=" : ": ")
                                            + column.values().get(i));
                }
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

        @Override
        public int width() {
            return names.size();
        }

        @Override
        public String name(int feature) {
            return names.get(feature);
        }

        @Override
        public boolean equals(Object other) {
            return other == this
                    || (other instanceof Table table && withFeatures().equals(table.withFeatures()));
        }

        private List<List<?>> withFeatures() {
            return columns.stream()
                    .filter(column -> column.features() > 0)
                    .<List<?>>map(
                            column -> List.of(column.name(), column.role(), tidiedValues(column), column.origin()))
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
