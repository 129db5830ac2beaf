package dev.perceptron.internal.train;

import dev.perceptron.internal.rows.MemoryExamples;
import java.util.Arrays;

/**
 * What to learn from each row.
 *
 * @param labels each row's class
 * @param weights what multiplies each row's updates; empty if that is always 1
 */
@SuppressWarnings("ArrayRecordComponent")
public record Targets(int[] labels, float[] weights) {
    /** Returns the targets of {@code count} rows, of which row {@code places[i]} is the data's {@code members[i]}. */
    public static Targets of(MemoryExamples data, int[] members, int[] places, int count, ModelSpec spec) {
        int[] classOf = spec.classes().byCode(data);
        int[] labels = new int[count];
        int[] rowsPerClass = new int[spec.classes().size()];
        for (int i = 0; i < members.length; i++) {
            labels[places[i]] = classOf[data.labelCode(members[i])];
            rowsPerClass[labels[places[i]]]++;
        }
        boolean balances = spec.settings().balanced();
        float[] weights = new float[balances || data.weights().length > 0 ? count : 0];
        if (weights.length > 0) {
            float[] balanced = balanced(rowsPerClass);
            for (int i = 0; i < members.length; i++) {
                weights[places[i]] = data.weight(members[i]) * (balances ? balanced[labels[places[i]]] : 1);
            }
        }
        return new Targets(labels, weights);
    }

    /** Returns for each class {@code rows / (classes present * rows of the class)}. */
    static float[] balanced(int[] rowsPerClass) {
        double mean =
                Arrays.stream(rowsPerClass).filter(rows -> rows > 0).average().orElse(0);
        float[] weights = new float[rowsPerClass.length];
        for (int c = 0; c < weights.length; c++) {
            weights[c] = (float) (mean / Math.max(1, rowsPerClass[c]));
        }
        return weights;
    }

    public float weight(int row) {
        return weights.length == 0 ? 1 : weights[row];
    }
}
