package dev.perceptron.internal.model;

import java.util.Arrays;
import java.util.List;

/** The softmax of the logits {@code slope * gains[c] * scores[c] + offsets[c]}, for more than two classes. */
@SuppressWarnings("ArrayRecordComponent")
public record Softmax(double[] gains, double[] offsets) {
    /**
     * Copies the parameters. An empty {@code gains} means all 1, and an empty {@code offsets} means all {@code offset}.
     */
    public static Softmax of(List<Double> gains, List<Double> offsets, double offset, int planes) {
        Softmax softmax = new Softmax(new double[planes], new double[planes]);
        Arrays.setAll(softmax.gains, c -> gains.isEmpty() ? 1 : gains.get(c));
        Arrays.setAll(softmax.offsets, c -> offsets.isEmpty() ? offset : offsets.get(c));
        return softmax;
    }

    /**
     * Converts the scores from index {@code from} on to probabilities, at the same indices of {@code out}. The two
     * arrays may be the same.
     */
    public void apply(double slope, double[] scores, int from, double[] out) {
        // Subtract the largest logit, so that the exponentials cannot overflow.
        int top = 0;
        for (int c = 0; c < offsets.length; c++) {
            out[from + c] = gains[c] * scores[from + c];
            top = slope * (out[from + c] - out[from + top]) > offsets[top] - offsets[c] ? c : top;
        }
        double highest = out[from + top], sum = 0;
        for (int c = 0; c < offsets.length; c++) {
            out[from + c] = StrictMath.exp(slope * (out[from + c] - highest) + (offsets[c] - offsets[top]));
            sum += out[from + c];
        }
        for (int c = 0; c < offsets.length; c++) {
            out[from + c] /= sum;
        }
    }
}
