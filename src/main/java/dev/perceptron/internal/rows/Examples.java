package dev.perceptron.internal.rows;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/**
 * Rows in memory with their labels and weights: a data set, a shard, or a window of rows from disk.
 *
 * @param labels each row's index in {@code labelNames}, or {@link Row#NO_LABEL}; not read if there are no label names
 * @param weights the factor for each row's updates; empty if all are 1
 */
@SuppressWarnings("ArrayRecordComponent")
public record Examples(Rows rows, int[] labels, List<String> labelNames, float[] weights) implements Serializable {
    public int count() {
        return rows.count();
    }

    public int label(int row) {
        return labelNames.isEmpty() ? Row.NO_LABEL : labels[row];
    }

    public float weight(int row) {
        return weights.length == 0 ? 1 : weights[row];
    }

    /** Returns {@code weight}, or throws if it is negative or not finite. */
    public static float checkedWeight(float weight) {
        if (!(weight >= 0 && Float.isFinite(weight))) {
            throw new IllegalArgumentException("a row's weight must be finite and at least 0, not " + weight);
        }
        return weight;
    }

    /** Returns examples with the same labels and weights, but with these rows instead. */
    public Examples with(Rows newRows) {
        return new Examples(newRows, labels, labelNames, weights);
    }

    /** Returns a copy of some of the examples. */
    public Examples subset(int[] members, Execution execution) {
        int[] newLabels = new int[members.length];
        float[] newWeights = new float[weights.length == 0 ? 0 : members.length];
        Arrays.setAll(newLabels, i -> label(members[i]));
        for (int i = 0; i < newWeights.length; i++) {
            newWeights[i] = weights[members[i]];
        }
        return new Examples(rows.subset(members, execution), newLabels, labelNames, newWeights);
    }

    /** Returns the rows that training learns from: those with a label and a weight above 0. */
    public int[] usableRows() {
        int[] usable = new int[count()];
        int found = 0;
        for (int row = 0; row < usable.length; row++) {
            if (label(row) >= 0 && weight(row) > 0) {
                usable[found++] = row;
            }
        }
        return found == usable.length ? usable : Arrays.copyOf(usable, found);
    }
}
