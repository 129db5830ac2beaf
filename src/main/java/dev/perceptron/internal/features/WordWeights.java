package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.Row;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/** Turns the counts of terms into TF-IDF, with each column of free text at unit length. */
public final class WordWeights implements Serializable {
    private static final long serialVersionUID = 1;
    public static final WordWeights NONE = new WordWeights(new Columns.Indexed(1), new float[0]);

    /** Each feature's inverse document frequency; 0 if no training row had it. Empty without free text. */
    public final float[] rarities;

    /** The first feature of each column of free text, and the one after its last. */
    private final int[] bounds;

    public WordWeights(Columns columns, float[] rarities) {
        this.rarities = rarities;
        bounds = boundsOf(columns);
        if (rarities.length != (bounds.length == 0 ? 0 : columns.width())) {
            throw new IllegalArgumentException("the words' weights do not match the columns");
        }
    }

    private static int[] boundsOf(Columns columns) {
        int[] bounds = {};
        int feature = 0;
        for (Columns.Column column :
                columns instanceof Columns.Table table ? table.columns() : List.<Columns.Column>of()) {
            if (column.role() == Columns.Role.WORDS) {
                bounds = Arrays.copyOf(bounds, bounds.length + 2);
                bounds[bounds.length - 2] = feature;
                bounds[bounds.length - 1] = feature + column.features();
            }
            feature += column.features();
        }
        return bounds;
    }

    /** Counts the training rows that have each term. */
    static WordWeights learn(Columns columns, RowPasses rows) {
        if (boundsOf(columns).length == 0) {
            return NONE;
        }
        int width = columns.width();
        ColumnStatistics counts = rows.run(part -> part.statistics(width, same -> same), ColumnStatistics::plus);
        float[] rarities = new float[width];
        for (int feature = 0; feature < rarities.length; feature++) {
            double having = counts.nonZero(feature) + counts.rows() - counts.present(feature);
            rarities[feature] = having == 0 ? 0 : (float) (1 + StrictMath.log((1.0 + counts.rows()) / (1 + having)));
        }
        return new WordWeights(columns, rarities);
    }

    public boolean exist() {
        return bounds.length > 0;
    }

    /** Returns whether a feature is a term. */
    public boolean covers(int feature) {
        int passed = 0;
        while (passed < bounds.length && bounds[passed] <= feature) {
            passed++;
        }
        return passed % 2 == 1;
    }

    void apply(Row row) {
        if (!exist()) {
            return;
        }
        int entries = row.toSparse();
        int[] features = row.columns();
        float[] values = row.values();
        for (int b = 0, i = 0; b < bounds.length; b += 2) {
            while (i < entries && features[i] < bounds[b]) {
                i++;
            }
            int first = i;
            double squares = 0;
            for (; i < entries && features[i] < bounds[b + 1]; i++) {
                values[i] = (values[i] > 1 ? (float) (1 + StrictMath.log(values[i])) : values[i] > 0 ? values[i] : 0)
                        * rarities[features[i]];
                squares += (double) values[i] * values[i];
            }
            double shrink = squares == 0 ? 0 : 1 / Math.sqrt(squares);
            for (int j = first; j < i; j++) {
                values[j] = (float) (values[j] * shrink);
            }
        }
        row.tidy();
    }
}
