package dev.perceptron.internal.model;

import dev.perceptron.internal.model.score.Scorer;
import dev.perceptron.learn.Calibration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.DoublePredicate;

/**
 * The rule that turns a row's scores into a class. An uncalibrated model takes the highest score. A calibrated one
 * takes the highest probability, which with balanced class weights is first divided by the class's share. If a class
 * has a threshold, it is predicted exactly when its probability reaches that.
 */
public final class Decision {
    public final boolean byProbability;

    /** Whether every row needs its exact (defined) scores, so that estimates are of no use. */
    public final boolean readsScores;

    /** With two classes, the lowest score that predicts the second. */
    public final double cutoff;

    /** With more classes, the highest {@code slopes[c] * score + bonuses[c]} wins, and the first on a tie. */
    public final double[] slopes;

    public final double[] bonuses;

    /** The class with a threshold, or -1. */
    public final int thresholdClass;

    public final double threshold;

    public final Softmax softmax;
    private final double slope;
    private final double unit;

    // The slopes times the unit, which apply to a Scorer's raw scores, and the largest of their absolute values.
    private final double[] unitSlopes;
    private final double maxSlope;

    /** With two classes and no threshold set, the probability at which each is predicted. */
    private final double[] defaultThresholds = {0.5, 0.5};

    public Decision(TrainedModel model) {
        Calibration calibration = Objects.requireNonNullElse(model.calibration(), new Calibration(1, 0, -1));
        List<Double> shares = calibration.shares();
        boolean balances = !shares.isEmpty() && model.spec().settings().get(Setting.CLASS_WEIGHT);
        unit = model.unit();
        slope = calibration.slope();
        threshold = calibration.threshold();
        thresholdClass = threshold < 0 ? -1 : calibration.thresholdClass();
        byProbability = threshold >= 0 || !shares.isEmpty();
        softmax = Softmax.of(
                calibration.gains(),
                calibration.offsets(),
                0,
                model.spec().classes().planes());
        slopes = Arrays.stream(softmax.gains()).map(gain -> slope * gain).toArray();
        readsScores = threshold >= 0 && slopes.length > 1;
        unitSlopes = Arrays.stream(slopes).map(classSlope -> classSlope * unit).toArray();
        maxSlope = Arrays.stream(unitSlopes).map(Math::abs).max().orElseThrow();
        bonuses = new double[slopes.length];
        Arrays.setAll(bonuses, c -> softmax.offsets()[c] - (balances ? StrictMath.log(shares.get(c)) : 0));
        if (balances) {
            Arrays.setAll(defaultThresholds, shares::get);
        }
        cutoff = byProbability && slopes.length == 1 ? lowestScore(score -> isSecond(calibration, score)) : 0;
    }

    private boolean isSecond(Calibration calibration, double score) {
        double[] probabilities = calibration.probabilities(new double[] {score}, 1);
        return thresholdClass == 0 ? probabilities[0] < threshold : probabilities[1] >= thresholdOf(1);
    }

    /** Returns the lowest probability at which class {@code c} of two is predicted. */
    public double thresholdOf(int c) {
        return thresholdClass < 0 ? defaultThresholds[c] : c == thresholdClass ? threshold : 1 - threshold;
    }

    /**
     * Finds the lowest score that passes a monotonic test, by bisection over all doubles. Inverting the sigmoid instead
     * would round differently from the probabilities, and fail for a threshold of 0 or 1.
     */
    private static double lowestScore(DoublePredicate passes) {
        long above = Ranking.keyOf(Double.POSITIVE_INFINITY), below = ~above;
        while (below + 1 < above) {
            long middle = (below & above) + ((below ^ above) >> 1); // the mean, without overflow
            if (passes.test(Ranking.scoreOf(middle))) {
                above = middle;
            } else {
                below = middle;
            }
        }
        return Ranking.scoreOf(above);
    }

    /** Returns the class of the scorer's current row. */
    public int of(Scorer scorer) {
        if (!byProbability) {
            return scorer.predict(unit);
        } else if (slopes.length == 1) {
            return TrainedModel.inUnits(unit, scorer.score(0, cutoff / unit)) >= cutoff ? 1 : 0;
        }
        int leader = readsScores ? -1 : scorer.clearLeader(unitSlopes, bonuses, maxSlope);
        if (leader >= 0) {
            return leader;
        }
        TrainedModel.writeScores(unit, scorer, scorer.scratch(), 0);
        return of(scorer.scratch());
    }

    /** Returns the class for a row's scores. The array may be overwritten. */
    public int of(double[] scores) {
        if (scores.length == 1) {
            return scores[0] >= cutoff ? 1 : 0;
        }
        int best = -1;
        double highest = 0;
        for (int c = 0; c < scores.length; c++) {
            double logit = byProbability ? slopes[c] * scores[c] + bonuses[c] : scores[c];
            if (c != thresholdClass && (best < 0 || logit > highest)) {
                best = c;
                highest = logit;
            }
        }
        if (thresholdClass < 0) {
            return best;
        }
        softmax.apply(slope, scores, 0, scores);
        return scores[thresholdClass] >= threshold ? thresholdClass : best;
    }
}
