package dev.perceptron.internal.train;

import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.Softmax;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.learn.Calibration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps a calibration up with a model that learns, by a small step down the log loss of each row before that is learned. */
final class RunningCalibration {
    /** It then follows a change within a few thousand rows, and wanders by a few per cent. */
    private static final double STEP = 0.004;

    /** The most that a row's gradient by the slope's logarithm counts, so that a wild row moves it little. */
    private static final double STEEPEST = 8;

    private final Calibration start;
    private double slope;

    /** Has an offset for each plane. The gains stay as they are. */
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
        boolean hasTwo = offsets.length == 1;
        return new Calibration(
                slope,
                hasTwo ? offsets[0] : 0,
                start.gains(),
                hasTwo ? List.of() : Arrays.stream(offsets).boxed().toList(),
                start.shares(),
                start.threshold(),
                start.thresholdClass());
    }

    /**
     * Returns a calibration for more classes. A new class gets the mean gain and offset, and the geometric mean of the shares, so that it is neither favoured nor held back. The
     * one plane of two classes becomes two that are twice as far apart.
     */
    static Calibration extended(Calibration old, Classes before, Classes after) {
        if (after.size() == before.size()) {
            return old;
        }
        int[] places = after.placesOf(before);
        boolean hadTwo = before.planes() == 1;
        double[] logShares = spread(old.shares().stream().map(StrictMath::log).toList(), places, after.size());
        double total = Arrays.stream(logShares).map(StrictMath::exp).sum();
        return new Calibration(
                hadTwo ? old.slope() / 2 : old.slope(),
                0,
                Arrays.stream(spread(old.gains(), places, after.size())).boxed().toList(),
                Arrays.stream(spread(
                                hadTwo ? List.of(-old.offset() / 2, old.offset() / 2) : old.offsets(),
                                places,
                                after.size()))
                        .boxed()
                        .toList(),
                Arrays.stream(logShares)
                        .mapToObj(share -> StrictMath.exp(share) / total)
                        .toList(),
                old.threshold(),
                places[old.thresholdClass()]);
    }

    /** Returns some values at their places among so many, with their mean at all others; or none, if there are none. */
    private static double[] spread(List<Double> values, int[] places, int count) {
        double[] all = new double[values.isEmpty() ? 0 : count];
        Arrays.fill(all, values.stream().mapToDouble(value -> value).average().orElse(0));
        IntStream.range(0, values.size()).forEach(c -> all[places[c]] = values.get(c));
        return all;
    }

    /** Makes up for the shorter weights after a restart. */
    void restart() {
        slope *= LinearState.SHORTENING;
    }

    /** Takes a row's class, and its scores in some {@code unit}. */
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
        slope *= Double.isNaN(gradient) ? 1 : 1 - STEP * Math.max(-STEEPEST, Math.min(STEEPEST, gradient));
    }
}
