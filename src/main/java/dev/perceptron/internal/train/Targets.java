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
        float[] weights = new float[data.weights().length > 0 ? count : 0];
        for (int i = 0; i < members.length && weights.length > 0; i++) {
            weights[places[i]] = data.weight(members[i]);
        }
        return weighed(labels, weights, spec.settings().balanced() ? balanced(rowsPerClass) : new float[0]);
    }

    /** Returns targets whose weights are each row's own times its class's; either array may be empty. */
    public static Targets weighed(int[] labels, float[] rowWeights, float[] classWeights) {
        if (classWeights.length == 0) {
            return new Targets(labels, rowWeights);
        }
        float[] weights = new float[labels.length];
        for (int row = 0; row < weights.length; row++) {
            weights[row] = (rowWeights.length == 0 ? 1 : rowWeights[row]) * classWeights[labels[row]];
        }
        return new Targets(labels, weights);
    }

    /** Returns for each class {@code rows / (classes present * rows of the class)}. */
    public static float[] balanced(int[] rowsPerClass) {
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
