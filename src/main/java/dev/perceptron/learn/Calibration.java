package dev.perceptron.learn;

import dev.perceptron.internal.model.Softmax;
import java.util.List;

/**
 * The mapping from a model's scores to probabilities. With two classes, the second has the probability
 * {@code sigmoid(slope * score + offset)}. With more, the probabilities are the softmax of
 * {@code slope * gains[c] * scores[c] + offsets[c]} over the classes {@code c}.
 *
 * @param slope the factor that is applied to every score
 * @param offset the intercept, with two classes
 * @param gains an additional factor for each class, with more than two classes; empty means 1 for all
 * @param offsets the intercept of each class, with more than two classes; empty means 0 for all
 * @param shares each class's fraction of the training rows. It is empty in a model from a file of format 2, which
 *     predicts the class with the highest score unless a threshold is set.
 * @param threshold the minimum probability at which {@code thresholdClass} is predicted; negative if none was set
 * @param thresholdClass the index of the class that the threshold applies to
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

    /** Creates a two-class calibration without class shares. The threshold applies to the second class. */
    public Calibration(double slope, double offset, double threshold) {
        this(slope, offset, List.of(), List.of(), List.of(), threshold, 1);
    }

    /** Returns the probability of the second of two classes. */
    public double sigmoid(double score) {
        return 1 / (1 + StrictMath.exp(-(slope * score + offset)));
    }

    /**
     * Converts scores to probabilities. The input has {@code planes} scores for each row, and the result has one
     * probability for each class and row. Both are in row-major order.
     */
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
