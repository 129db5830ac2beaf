package dev.perceptron.internal.read.csv;

import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.read.Reading;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Knows a spreadsheet's last row of sums, in any language: by its sums, beside a word that stands nowhere else. */
record Totals(Schema schema, TableMerge merge, Reading reading) {
    /** If the last row is one of sums, takes it out of the counts and returns true. */
    boolean removed(Row last, RowStore others) {
        float[] cells = Arrays.copyOf(last.toFloats(last.size()), schema.kinds().length);
        merge.vocabularies.keySet().forEach(column -> cells[column] = 0);
        List<Categories.Written> words = new ArrayList<>();
        if (last.label != Row.NO_LABEL) {
            words.add(rarest(reading.labels, last.label));
        }
        for (int column = 0; column < cells.length; column++) {
            if (TableEncoder.codeOf(cells[column]) >= 0) {
                words.add(rarest(merge.wordsOf(column), TableEncoder.codeOf(cells[column])));
            }
        }
        boolean hasDroppedCell =
                !merge.vocabularies.isEmpty() || Arrays.asList(schema.kinds()).contains(Schema.Kind.SKIPPED);
        if (merge.rows < 4
                || !(hasDroppedCell || words.stream().anyMatch(word -> word.count == 1))
                || !areSums(cells, others)) {
            return false;
        }
        words.forEach(word -> word.count--);
        merge.rows--;
        for (int column = 0; column < cells.length; column++) {
            if (Float.isNaN(cells[column])) {
                (TableEncoder.codeOf(cells[column]) < 0 ? merge.gaps : merge.wordCells)[column]--;
            }
        }
        return true;
    }

    private static Categories.Written rarest(Categories values, int code) {
        return values.spellings().stream()
                .filter(word -> word.code == code)
                .min(Comparator.comparingLong(word -> word.count))
                .orElseThrow();
    }

    /** Most of the row's numbers, zeros aside, must be sums of several values, as far as a few printed digits show. */
    private boolean areSums(float[] cells, RowStore others) {
        double[] sums = new double[cells.length];
        int[] terms = new int[cells.length];
        others.forEach(row -> {
            for (int column = 0; column < cells.length; column++) {
                if (Math.abs(row.get(column)) > 0) {
                    sums[column] += row.get(column);
                    terms[column]++;
                }
            }
        });
        int lead = 0;
        for (int column = 0; column < cells.length; column++) {
            if (Math.abs(cells[column]) > 0 && schema.origins()[column] == 0) {
                lead += terms[column] > 2 && Math.abs(sums[column] - cells[column]) <= 1e-3 * Math.abs(sums[column])
                        ? 1
                        : -1;
            }
        }
        return lead > 0;
    }
}
