package dev.perceptron.learn;

/**
 * The way from scores to probabilities: a sigmoid of {@code slope * score + offset} for two classes, and a softmax of
 * {@code slope * scores} for more.
 *
 * @param slope what multiplies a score
 * @param offset what is added, for two classes
 * @param threshold the least probability that predicts the second of two classes; negative if the score decides
 */
public record Calibration(double slope, double offset, double threshold) {
    /** Returns the probability of the second of two classes. */
    public double sigmoid(double score) {
        return 1 / (1 + StrictMath.exp(-(slope * score + offset)));
    }

    /** Returns each class's probability, for rows of {@code planes} scores. */
    public double[] probabilities(double[] scores, int planes) {
        double[] out = new double[Math.multiplyExact(scores.length, planes == 1 ? 2 : 1)];
        for (int row = 0; row < scores.length / planes; row++) {
            if (planes == 1) {
                out[2 * row] = 1 / (1 + StrictMath.exp(slope * scores[row] + offset));
                out[2 * row + 1] = sigmoid(scores[row]);
            } else {
                softmax(scores, row * planes, (row + 1) * planes, out);
            }
        }
        return out;
    }

    private void softmax(double[] scores, int from, int to, double[] out) {
        double highest = scores[from];
        for (int i = from; i < to; i++) {
            highest = Math.max(highest, scores[i]);
        }
        double sum = 0;
        for (int i = from; i < to; i++) {
            out[i] = StrictMath.exp(slope * (scores[i] - highest));
            sum += out[i];
        }
        for (int i = from; i < to; i++) {
            out[i] /= sum;
        }
    }
}
