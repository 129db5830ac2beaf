package dev.perceptron.learn;

import dev.perceptron.internal.model.Softmax;
import java.util.List;

/**
 * The way from scores to probabilities: a sigmoid of {@code slope * score + offset} for two classes, and a softmax of
 * {@code slope * gains * scores + offsets} for more.
 *
 * @param slope what multiplies a score
 * @param offset what is added, for two classes
 * @param gains what also multiplies the score of each of more classes; empty if nothing does
 * @param offsets what is added for each of more classes; empty if nothing is
 * @param shares each class's share of the training rows; empty in a model of format 2, which decides by its scores
 * @param threshold the least probability that predicts class number {@code thresholdClass}; negative if none was set
 * @param thresholdClass the class that the threshold is for
 */
public record Calibration(
        double slope,
        double offset,
        List<Double> gains,
        List<Double> offsets,
        List<Double> shares,
        double threshold,
        int thresholdClass) {
    /** Copies the lists. */
    public Calibration {
        gains = List.copyOf(gains);
        offsets = List.copyOf(offsets);
        shares = List.copyOf(shares);
    }

    /** Describes a calibration without class shares, whose threshold is for the second of two classes. */
    public Calibration(double slope, double offset, double threshold) {
        this(slope, offset, List.of(), List.of(), List.of(), threshold, 1);
    }

    /** Returns the probability of the second of two classes. */
    public double sigmoid(double score) {
        return 1 / (1 + StrictMath.exp(-(slope * score + offset)));
    }

    /** Returns each class's probability, for rows of {@code planes} scores. */
    public double[] probabilities(double[] scores, int planes) {
        double[] out = new double[Math.multiplyExact(scores.length, planes == 1 ? 2 : 1)];
        Softmax softmax = Softmax.of(gains, offsets, offset, planes);
        for (int row = 0; row < scores.length / planes; row++) {
            if (planes == 1) {
                out[2 * row] = 1 / (1 + StrictMath.exp(slope * scores[row] + offset));
                out[2 * row + 1] = sigmoid(scores[row]);
            } else {
                softmax.apply(slope, scores, row * planes, out);
            }
        }
        return out;
    }
}
