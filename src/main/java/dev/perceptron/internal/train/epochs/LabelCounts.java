package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Windows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The number of rows of each label that occurs, and the sum of all the rows' weights. */
public record LabelCounts(Map<String, Integer> rowsByLabel, double totalWeight) {
    /** Counts labelled examples. The weights are summed in row order, so the window size cannot change the total. */
    public static LabelCounts of(Windows windows, Execution execution) {
        int[] rows = new int[windows.labelNames().size()];
        double[] total = {0};
        windows.forEach(null, execution, window -> {
            double sum = total[0];
            for (int row = 0; row < window.examples().count(); row++) {
                rows[window.examples().labels()[row]]++;
                sum += window.examples().weight(row);
            }
            total[0] = sum;
        });
        Map<String, Integer> byLabel = new LinkedHashMap<>();
        IntStream.range(0, rows.length)
                .filter(code -> rows[code] > 0)
                .forEach(code -> byLabel.put(windows.labelNames().get(code), rows[code]));
        return new LabelCounts(byLabel, total[0]);
    }

    /** Counts the examples that have a label and a weight above 0. */
    public static LabelCounts ofUsable(Examples examples) {
        Map<String, Integer> byLabel = new LinkedHashMap<>();
        double total = 0;
        for (int row : examples.usableRows()) {
            byLabel.merge(examples.labelNames().get(examples.label(row)), 1, Integer::sum);
            total += examples.weight(row);
        }
        return new LabelCounts(byLabel, total);
    }

    public int rows() {
        return rowsByLabel.values().stream().mapToInt(count -> count).sum();
    }

    /** Returns the labels, or throws if there are none to train on. */
    public List<String> labels() {
        if (rowsByLabel.isEmpty()) {
            throw noRows();
        }
        return List.copyOf(rowsByLabel.keySet());
    }

    public static IllegalArgumentException noRows() {
        return new IllegalArgumentException("training needs rows with a label and a weight above 0");
    }
}
