package dev.perceptron.internal.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.io.Messages;
import dev.perceptron.internal.io.Reading;
import dev.perceptron.internal.rows.Row;
import java.util.ArrayList;
import java.util.List;

/** Turns scanned cells into a table's features: a number stays, and a text value sets its indicator. */
final class TableEncoder {
    /** Numbers that stand side by side in the file and among the features, or one text column. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Run(int source, int feature, int numbers, int[] indicators) {}

    private final List<Run> runs = new ArrayList<>();
    private final boolean sparse;
    private final int width;
    private final Row features = new Row();
    private long gaps;
    private long textGaps;
    private long unseen;

    /**
     * Column {@code c} of the table is column {@code sources[c]} of the file. For a text column, {@code indicators[c]}
     * gives the indicator of each code.
     */
    TableEncoder(Columns.Table table, int[] sources, int[][] indicators) {
        width = table.width();
        sparse = width > 8 * sources.length;
        int feature = 0;
        for (int c = 0; c < sources.length; c++) {
            Columns.Column column = table.columns().get(c);
            Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
            if (column.role() == Columns.Role.TEXT) {
                runs.add(new Run(sources[c], feature, 0, indicators[c]));
            } else if (column.role() == Columns.Role.NUMBER) {
                if (last != null && last.numbers() > 0 && last.source() + last.numbers() == sources[c]) {
                    runs.set(
                            runs.size() - 1,
                            new Run(last.source(), last.feature(), last.numbers() + 1, last.indicators()));
                } else {
                    runs.add(new Run(sources[c], feature, 1, new int[0]));
                }
            }
            feature += column.features();
        }
    }

    /** Returns the features of a row, with its label, in a buffer that the next call reuses. */
    Row encode(Row scanned) {
        features.label = scanned.label;
        if (scanned.isBytes() && runs.size() == 1 && runs.get(0).numbers() > 0) {
            features.setBytes(scanned, runs.get(0).source(), width);
            return features;
        }
        float[] cells = scanned.toFloats(scanned.size());
        features.startSparse(0);
        float[] dense = sparse ? null : features.toFloats(width);
        for (int r = 0; r < runs.size(); r++) {
            Run run = runs.get(r);
            if (run.numbers() == 0) {
                int indicator = indicator(run, cells[run.source()]);
                if (indicator >= 0 && dense != null) {
                    dense[run.feature() + indicator] = 1;
                } else if (indicator >= 0) {
                    features.add(run.feature() + indicator, 1);
                }
                continue;
            }
            countGaps(cells, run.source(), run.source() + run.numbers());
            if (dense != null) {
                System.arraycopy(cells, run.source(), dense, run.feature(), run.numbers());
            }
            for (int i = 0; dense == null && i < run.numbers(); i++) {
                features.add(run.feature() + i, cells[run.source() + i]);
            }
        }
        if (sparse) {
            features.tidy();
        }
        return features;
    }

    private int indicator(Run run, float code) {
        textGaps += Float.isNaN(code) ? 1 : 0;
        unseen += code < 0 ? 1 : 0;
        return code >= 0 ? run.indicators()[(int) code] : -1;
    }

    private void countGaps(float[] cells, int from, int to) {
        for (int i = from; i < to; i++) {
            if (Float.isNaN(cells[i])) {
                gaps++;
            }
        }
    }

    void report(Reading reading) {
        if (gaps > 0) {
            reading.note("filled " + Messages.count(gaps, "cell") + " with the training mean of the column");
        }
        if (textGaps > 0) {
            reading.note("set no indicator for " + Messages.count(textGaps, "empty text cell"));
        }
        if (unseen > 0) {
            reading.note(
                    "set no indicator for " + Messages.count(unseen, "text cell") + " with a value unseen in training");
        }
    }
}
