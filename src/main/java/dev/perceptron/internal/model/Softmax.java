package dev.perceptron.internal.model;

import java.util.Arrays;
import java.util.List;

/** The probabilities of more than two classes, from the logits {@code slope * gains[c] * scores[c] + offsets[c]}. */
@SuppressWarnings("ArrayRecordComponent")
public record Softmax(double[] gains, double[] offsets) {
    /** Copies the figures for so many planes. Where there are none, a gain is 1 and an offset {@code offset}. */
    public static Softmax of(List<Double> gains, List<Double> offsets, double offset, int planes) {
        Softmax softmax = new Softmax(new double[planes], new double[planes]);
        Arrays.setAll(softmax.gains, c -> gains.isEmpty() ? 1 : gains.get(c));
        Arrays.setAll(softmax.offsets, c -> offsets.isEmpty() ? offset : offsets.get(c));
        return softmax;
    }

    /** Writes the probabilities of the scores from {@code at} on to the same places of {@code out}, which may be {@code scores}. */
    public void apply(double slope, double[] scores, int at, double[] out) {
        // Measuring from the likeliest class keeps the exponentials from overflowing.
        int top = 0;
        for (int c = 0; c < offsets.length; c++) {
            out[at + c] = gains[c] * scores[at + c];
            top = slope * (out[at + c] - out[at + top]) > offsets[top] - offsets[c] ? c : top;
        }
        double highest = out[at + top], sum = 0;
        for (int c = 0; c < offsets.length; c++) {
            out[at + c] = StrictMath.exp(slope * (out[at + c] - highest) + (offsets[c] - offsets[top]));
            sum += out[at + c];
        }
        for (int c = 0; c < offsets.length; c++) {
            out[at + c] /= sum;
        }
    }
}
