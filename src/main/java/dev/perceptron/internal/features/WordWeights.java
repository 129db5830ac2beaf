package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.Row;
import java.io.Serializable;
import java.util.Arrays;

/** Turns term counts into TF-IDF: (1 + ln count) × idf, with each free-text column then scaled to unit length. */
public final class WordWeights implements Serializable {
    private static final long serialVersionUID = 1;
    public static final WordWeights NONE = new WordWeights(new Columns.Indexed(1), new float[0]);

    /** Each feature's inverse document frequency; 0 if no training row had it. Empty without free text. */
    public final float[] idf;

    /** Two elements for each free-text column: its first feature, and the one after its last. */
    private final int[] bounds;

    /**
     * For each feature, the index in {@link #bounds} of its column's end; 0 if it is not a term. It also covers terms
     * that are added after the table's last feature, and so lie outside their column's bounds.
     */
    private final int[] ends;

    private WordWeights(int[] bounds, float[] idf, int[] ends) {
        this.bounds = bounds;
        this.idf = idf;
        this.ends = ends;
    }

    /** Returns a copy with room for features up to {@code width}. */
    WordWeights widened(int width) {
        return exist() ? new WordWeights(bounds, Arrays.copyOf(idf, width), Arrays.copyOf(ends, width)) : this;
    }

    /** Makes an added feature part of the column that starts with feature {@code first}. */
    void join(int feature, int first) {
        if (exist()) {
            ends[feature] = ends[first];
        }
    }

    /** Returns the smoothed inverse document frequency of a term that occurs in {@code frequency} of the rows. */
    static float idf(double rows, double frequency) {
        return (float) (1 + StrictMath.log((1 + rows) / (1 + frequency)));
    }

    /** Returns the number of rows that had a term, by inverting {@link #idf(double, double)}. */
    double documentFrequency(int feature, double rows) {
        return idf[feature] == 0 ? 0 : Math.max(1, Math.rint((1 + rows) / StrictMath.exp(idf[feature] - 1.0) - 1));
    }

    public WordWeights(Columns columns, float[] idf) {
        this(boundsOf(columns), idf, new int[idf.length]);
        if (idf.length != (bounds.length == 0 ? 0 : columns.width())) {
            throw new IllegalArgumentException("the words' weights do not match the columns");
        }
        for (int b = 0; b < bounds.length; b += 2) {
            Arrays.fill(ends, bounds[b], bounds[b + 1], b + 1);
        }
    }

    private static int[] boundsOf(Columns columns) {
        int[] bounds = {};
        int feature = 0;
        if (columns instanceof Columns.Table table) {
            for (Columns.Column column : table.columns()) {
                if (column.role() == Columns.Role.WORDS) {
                    bounds = Arrays.copyOf(bounds, bounds.length + 2);
                    bounds[bounds.length - 2] = feature;
                    bounds[bounds.length - 1] = feature + column.features();
                }
                feature += column.features();
            }
        }
        return bounds;
    }

    /** Learns each term's inverse document frequency from the training rows. */
    static WordWeights learn(Columns columns, RowPasses rows) {
        if (boundsOf(columns).length == 0) {
            return NONE;
        }
        int width = columns.width();
        ColumnStatistics counts = rows.run(
                part -> part.statistics(
                        width,
                        all -> all.width() == width
                                ? all
                                : all.map(width, row -> row.renumber(feature -> feature < width ? feature : -1))),
                ColumnStatistics::plus);
        float[] idf = new float[width];
        for (int feature = 0; feature < idf.length; feature++) {
            double frequency = counts.nonZero(feature) + counts.rows() - counts.present(feature);
            idf[feature] = frequency == 0 ? 0 : idf(counts.rows(), frequency);
        }
        return new WordWeights(columns, idf);
    }

    public boolean exist() {
        return bounds.length > 0;
    }

    /** Returns whether a feature is a term. */
    public boolean covers(int feature) {
        return exist() && ends[feature] > 0;
    }

    void apply(Row row) {
        if (!exist()) {
            return;
        }
        int entries = row.toSparse();
        int[] features = row.columns();
        float[] values = row.values();
        for (int b = 0, first = 0; b < bounds.length; b += 2) {
            while (first < entries && features[first] < bounds[b]) {
                first++;
            }
            double squares = 0;
            for (int i = first; i < entries; i++) {
                if (isIn(b, features[i])) {
                    values[i] =
                            (values[i] > 1 ? (float) (1 + StrictMath.log(values[i])) : values[i] > 0 ? values[i] : 0)
                                    * idf[features[i]];
                    squares += (double) values[i] * values[i];
                }
            }
            double shrink = squares == 0 ? 0 : 1 / Math.sqrt(squares);
            for (int i = first; i < entries; i++) {
                values[i] = isIn(b, features[i]) ? (float) (values[i] * shrink) : values[i];
            }
        }
        row.tidy();
    }

    /**
     * Returns whether a feature belongs to the column that starts at {@code bounds[bound]}. The feature must not be
     * before that start.
     */
    private boolean isIn(int bound, int feature) {
        return feature < bounds[bound + 1] || ends[feature] == bound + 1;
    }
}
