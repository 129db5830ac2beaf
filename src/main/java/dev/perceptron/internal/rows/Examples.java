package dev.perceptron.internal.rows;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/**
 * Rows in memory with their labels and weights: a data set, a shard, or a window of rows from disk.
 *
 * @param labels each row's place in {@code labelNames}, or {@link Row#NO_LABEL}; empty if the rows have no labels
 * @param weights what multiplies each row's updates; empty if that is always 1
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

    /** Returns a row's weight, or refuses it. */
    public static float checkedWeight(float weight) {
        if (!(weight >= 0 && Float.isFinite(weight))) {
            throw new IllegalArgumentException("a row's weight must be finite and at least 0, not " + weight);
        }
        return weight;
    }

    /** Returns these labels and weights with another form of the rows. */
    public Examples with(Rows other) {
        return new Examples(other, labels, labelNames, weights);
    }

    /** Returns a copy of some of the examples. */
    public Examples subset(int[] members, Execution execution) {
        int[] ownLabels = new int[members.length];
        float[] ownWeights = new float[weights.length == 0 ? 0 : members.length];
        Arrays.setAll(ownLabels, i -> label(members[i]));
        for (int i = 0; i < ownWeights.length; i++) {
            ownWeights[i] = weights[members[i]];
        }
        return new Examples(rows.subset(members, execution), ownLabels, labelNames, ownWeights);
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
