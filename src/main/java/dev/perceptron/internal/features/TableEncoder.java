package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.Row;
import java.util.Arrays;

/**
 * The one place where a table's cells become features: a number stays, a text value sets its indicator, and terms are counted. Safe to share.
 *
 * <p>Its input is a row of <em>coded cells</em>, a float each: the number, NaN for a gap, or a NaN that carries a code.
 * {@link WordCells} describes free text.
 */
public final class TableEncoder {
    private static final int GAP = 0x7FC00000;

    private final Columns.Table table;
    private final int[] sources;
    private final int[][] indicators;

    /** Where the features start among the cells, if they are all numbers and lie side by side; else -1. */
    private final int firstNumber;

    /**
     * Column {@code c} of the table is cell {@code sources[c]}. For text, {@code indicators[c]} gives each code's
     * feature within the column, or -1; if it is empty, the codes are those.
     */
    public TableEncoder(Columns.Table table, int[] sources, int[][] indicators) {
        this.table = table;
        this.sources = sources;
        this.indicators = indicators;
        int first = -1;
        boolean areAdjacent = true;
        for (int c = 0, feature = 0;
                c < sources.length;
                feature += table.columns().get(c++).features()) {
            Columns.Column column = table.columns().get(c);
            first = feature == 0 ? sources[c] : first;
            areAdjacent &=
                    column.features() == 0 || (column.role() == Columns.Role.NUMBER && sources[c] == first + feature);
        }
        firstNumber = areAdjacent ? first : -1;
    }

    /** Returns the coded cell of a text value; a gap, if the code is -1. */
    public static float cellOf(int code) {
        return Float.intBitsToFloat(GAP + 1 + code);
    }

    /** Returns a cell's code, or -1 for a gap or a number. */
    public static int codeOf(float cell) {
        return Float.isNaN(cell) ? Float.floatToRawIntBits(cell) - GAP - 1 : -1;
    }

    /** Turns a row of coded cells into its features. */
    public void encode(Row row) {
        if (firstNumber >= 0) {
            row.slice(firstNumber, firstNumber + table.width());
            return;
        }
        float[] cells = row.toFloats(row.size());
        row.startSparse(0);
        for (int c = 0, feature = 0; c < sources.length; c++) {
            Columns.Column column = table.columns().get(c);
            if (column.role() == Columns.Role.NUMBER && cells[sources[c]] != 0) {
                row.add(feature, cells[sources[c]]);
            } else if (column.role() == Columns.Role.TEXT && codeOf(cells[sources[c]]) >= 0) {
                int code = codeOf(cells[sources[c]]);
                row.add(feature + (indicators[c].length == 0 ? code : indicators[c][code]), 1);
            } else if (column.role() == Columns.Role.WORDS && !Float.isNaN(cells[sources[c]])) {
                countTerms(cells, (int) cells[sources[c]], indicators[c], feature, row);
            }
            feature += column.features();
        }
    }

    private static void countTerms(float[] cells, int start, int[] places, int firstFeature, Row into) {
        int[] terms = new int[(int) cells[start]];
        for (int i = 0; i < terms.length; i++) {
            int code = (int) cells[start + 1 + i];
            terms[i] = code < 0 || places.length == 0 ? code : places[code];
        }
        Arrays.sort(terms);
        for (int i = 0, count = 1; i < terms.length; i++, count++) {
            if (i + 1 == terms.length || terms[i + 1] != terms[i]) {
                if (terms[i] >= 0) {
                    into.add(firstFeature + terms[i], count);
                }
                count = 0;
            }
        }
    }
}
