package dev.perceptron.internal.train;

import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.Softmax;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.learn.Calibration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A calibration that tracks an online model. Before each row is learned, the slope and the offsets take one step of
 * stochastic gradient descent on that row's log loss.
 */
final class RunningCalibration {
    /**
     * The step size. With it, the calibration follows a change within a few thousand rows, with a few per cent of
     * noise.
     */
    private static final double STEP = 0.004;

    /** The gradient with respect to log(slope) is clipped to this size, so that an outlier has little effect. */
    private static final double MAX_GRADIENT = 8;

    private final Calibration start;
    private double slope;

    /** Holds the gains, which stay fixed, and the offsets (one for each plane), which are updated in place. */
    private final Softmax softmax;

    private final double[] offsets;

    private final double[] probabilities;

    RunningCalibration(Calibration start, int planes) {
        this.start = start;
        slope = start.slope();
        softmax = Softmax.of(start.gains(), start.offsets(), start.offset(), planes);
        offsets = softmax.offsets();
        probabilities = new double[planes];
    }

    Calibration current() {
        boolean isBinary = offsets.length == 1;
        return new Calibration(
                slope,
                isBinary ? offsets[0] : 0,
                start.gains(),
                isBinary ? List.of() : Arrays.stream(offsets).boxed().toList(),
                start.shares(),
                start.threshold(),
                start.thresholdClass());
    }

    /**
     * Extends a calibration to more classes. A new class gets the mean gain, the mean offset and the geometric mean of
     * the shares, so that it starts neutral. When the single plane w of two classes becomes the pair -w and w, the
     * difference of their scores doubles, so the slope is halved.
     */
    static Calibration extended(Calibration old, Classes before, Classes after) {
        if (after.size() == before.size()) {
            return old;
        }
        int[] indices = after.placesOf(before);
        boolean wasBinary = before.planes() == 1;
        List<Double> logShares =
                spread(old.shares().stream().map(StrictMath::log).toList(), indices, after.size());
        double total = logShares.stream().mapToDouble(StrictMath::exp).sum();
        List<Double> offsets = wasBinary ? List.of(-old.offset() / 2, old.offset() / 2) : old.offsets();
        return new Calibration(
                wasBinary ? old.slope() / 2 : old.slope(),
                0,
                spread(old.gains(), indices, after.size()),
                spread(offsets, indices, after.size()),
                logShares.stream().map(share -> StrictMath.exp(share) / total).toList(),
                old.threshold(),
                indices[old.thresholdClass()]);
    }

    /**
     * Returns {@code count} values, with {@code values[c]} at {@code indices[c]} and their mean everywhere else. An
     * empty list stays empty.
     */
    private static List<Double> spread(List<Double> values, int[] indices, int count) {
        double[] all = new double[values.isEmpty() ? 0 : count];
        Arrays.fill(all, values.stream().mapToDouble(value -> value).average().orElse(0));
        IntStream.range(0, values.size()).forEach(c -> all[indices[c]] = values.get(c));
        return Arrays.stream(all).boxed().toList();
    }

    /** Raises the slope by the factor by which {@link LinearState#restart} shrinks the weights. */
    void restart() {
        slope *= LinearState.RESTART_DIVISOR;
    }

    /** Takes one gradient step. The model's scores are {@code scores} times {@code unit}. */
    void learn(int label, double[] scores, double unit) {
        double factor = slope * unit, gradient = 0;
        if (offsets.length == 1) {
            probabilities[0] = 1 / (1 + StrictMath.exp(-(factor * scores[0] + offsets[0])));
        } else {
            softmax.apply(factor, scores, 0, probabilities);
        }
        for (int plane = 0; plane < offsets.length; plane++) {
            double error = probabilities[plane] - (label == (offsets.length == 1 ? 1 : plane) ? 1 : 0);
            gradient += error * factor * softmax.gains()[plane] * scores[plane];
            offsets[plane] -= Double.isNaN(error) ? 0 : STEP * error;
        }
        if (!Double.isNaN(gradient)) {
            slope *= 1 - STEP * Math.max(-MAX_GRADIENT, Math.min(MAX_GRADIENT, gradient));
        }
    }
}
