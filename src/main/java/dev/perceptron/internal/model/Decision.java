package dev.perceptron.internal.model;

import dev.perceptron.internal.model.score.Scorer;
import dev.perceptron.learn.Calibration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.DoublePredicate;

/**
 * The way from a row's scores to its class. A calibrated model takes the class with the highest probability, which balanced class weights divide by the class's
 * share. A threshold overrules that for its class. Any other model takes the highest score.
 */
public final class Decision {
    public final boolean byProbability;

    /** Whether every row needs its defined scores, and not only their estimates. */
    public final boolean readsScores;

    /** Of two classes, the least score that means the second. */
    public final double cutoff;

    /** Of more classes, the first with the highest {@code slopes[c] * score + bonuses[c]} wins. */
    public final double[] slopes;

    public final double[] bonuses;

    /** The class with a threshold, or -1. */
    public final int thresholdClass;

    public final double threshold;

    public final Softmax softmax;
    private final double slope;
    private final double unit;

    // The slopes for a scorer's scores, and the largest in size.
    private final double[] unitSlopes;
    private final double steepest;

    /** Of two classes, the probability of each from which it is predicted if no threshold is set. */
    private final double[] implied = {0.5, 0.5};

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
        unitSlopes = Arrays.stream(slopes).map(own -> own * unit).toArray();
        steepest = Arrays.stream(unitSlopes).map(Math::abs).max().orElseThrow();
        bonuses = new double[slopes.length];
        Arrays.setAll(bonuses, c -> softmax.offsets()[c] - (balances ? StrictMath.log(shares.get(c)) : 0));
        if (balances) {
            Arrays.setAll(implied, shares::get);
        }
        cutoff = byProbability && slopes.length == 1 ? leastScore(score -> isSecond(calibration, score)) : 0;
    }

    private boolean isSecond(Calibration calibration, double score) {
        double[] probabilities = calibration.probabilities(new double[] {score}, 1);
        return thresholdClass == 0 ? probabilities[0] < threshold : probabilities[1] >= thresholdOf(1);
    }

    /** Returns the probability from which one of two classes is predicted. */
    public double thresholdOf(int c) {
        return thresholdClass < 0 ? implied[c] : c == thresholdClass ? threshold : 1 - threshold;
    }

    /**
     * Finds the least score that passes a test, by bisection over all doubles. Solving the sigmoid for it would round differently from the probabilities, and fail
     * where a threshold is 0 or 1.
     */
    private static double leastScore(DoublePredicate passes) {
        long above = Ranking.keyOf(Double.POSITIVE_INFINITY), below = ~above;
        while (below + 1 < above) {
            long middle = (below & above) + ((below ^ above) >> 1);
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
        int leader = readsScores ? -1 : scorer.clearLeader(unitSlopes, bonuses, steepest);
        if (leader >= 0) {
            return leader;
        }
        TrainedModel.writeScores(unit, scorer, scorer.spare(), 0);
        return of(scorer.spare());
    }

    /** Returns the class of a row's scores, which it may overwrite. */
    public int of(double[] scores) {
        if (scores.length == 1) {
            return scores[0] >= cutoff ? 1 : 0;
        }
        int best = -1;
        double highest = 0;
        for (int c = 0; c < scores.length; c++) {
            double merit = byProbability ? slopes[c] * scores[c] + bonuses[c] : scores[c];
            if (c != thresholdClass && (best < 0 || merit > highest)) {
                best = c;
                highest = merit;
            }
        }
        if (thresholdClass < 0) {
            return best;
        }
        softmax.apply(slope, scores, 0, scores);
        return scores[thresholdClass] >= threshold ? thresholdClass : best;
    }
}
