package dev.perceptron.internal.train;

import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.learn.Calibration;

/** Keeps a calibration up with a model that learns, by a small step down the log loss of each row before that is learned. */
final class RunningCalibration {
    /** It then follows a change within a few thousand rows, and wanders by a few per cent. */
    private static final double STEP = 0.004;

    /** The most that a row's gradient by the slope's logarithm counts, so that a wild row moves it little. */
    private static final double STEEPEST = 8;

    private double slope;
    private double offset;
    private double threshold;
    private int planes;

    RunningCalibration(Calibration start, int planes) {
        slope = start.slope();
        offset = start.offset();
        threshold = start.threshold();
        this.planes = planes;
    }

    /** Returns the calibration for so many planes. The one plane of two classes becomes two that are twice as far apart, and loses its threshold. */
    Calibration forPlanes(int count) {
        if (planes == 1 && count > 1) {
            slope /= 2;
            offset = 0;
            threshold = -1;
        }
        planes = count;
        return new Calibration(slope, offset, threshold);
    }

    /** Makes up for the shorter weights after a restart. */
    void restart() {
        slope *= LinearState.SHORTENING;
    }

    /** Takes a row's class, and its scores in some {@code unit}. */
    void learn(int label, double[] scores, double unit) {
        double factor = slope * unit, gradient;
        if (planes == 1) {
            double error = 1 / (1 + StrictMath.exp(-(factor * scores[0] + offset))) - label;
            gradient = error * factor * scores[0];
            offset -= STEP * error;
        } else {
            double highest = scores[0], sum = 0, expected = 0;
            for (double score : scores) {
                highest = Math.max(highest, score);
            }
            for (double score : scores) {
                double odds = StrictMath.exp(factor * (score - highest));
                sum += odds;
                expected += odds * score;
            }
            gradient = factor * (expected / sum - scores[label]);
        }
        slope *= Double.isNaN(gradient) ? 1 : 1 - STEP * Math.max(-STEEPEST, Math.min(STEEPEST, gradient));
    }
}
