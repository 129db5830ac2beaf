package dev.perceptron.learn;

import dev.perceptron.internal.model.Predictor;
import dev.perceptron.internal.model.Ranking;
import dev.perceptron.internal.model.Reliability;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.Scorer;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Metrics that compare a model's predictions with the true labels. Immutable. Methods identify a class by its index in
 * {@link #classes}.
 */
public final class Evaluation {
    private final List<String> classes;

    // Row counts for each class.
    private final long[] truePositives;
    private final long[] actual;
    private final long[] predicted;

    /**
     * The off-diagonal counts of the confusion matrix, keyed by {@code actual * classes + predicted}. It is a map
     * because most cells are 0 when there are many classes.
     */
    private final Map<Integer, Long> confused = new HashMap<>();

    private final SortedMap<String, Long> unseen = new TreeMap<>();
    private final SortedMap<String, String> respelled = new TreeMap<>();

    /**
     * The rows ranked by score or probability, for curves. With two classes there is one ranking, for the second class.
     * With more there is one per class if curves were requested, and otherwise none.
     */
    private final Ranking[] rankings;

    private final @Nullable Calibration calibration;
    private final Reliability reliability;
    private final double loss;

    Evaluation(TrainedModel model, Predictor predictor, Examples data, boolean withCurves, Execution execution) {
        calibration = model.calibration();
        classes = model.spec().classes().names;
        truePositives = new long[classes.size()];
        actual = new long[classes.size()];
        predicted = new long[classes.size()];
        int[] classOf = model.spec().classes().indicesOf(data.labelNames());
        for (String label : data.labelNames()) {
            String match = model.spec().classes().match(label);
            if (match != null && !match.equals(label)) {
                respelled.put(label, match);
            }
        }
        int[] predictions = new int[data.count()];
        double[] losses = new double[data.count()];
        // For each row, the probabilities of its true class and of the class that the calibration curve follows.
        double[] ofTruth = new double[calibration == null ? 0 : data.count()];
        double[] forecasts = new double[ofTruth.length];
        int rankedClasses = classes.size() == 2 ? 1 : withCurves && classes.size() > 2 ? classes.size() : 0;
        long[][] keys = new long[rankedClasses][data.count()];
        int[] truths = new int[data.count()];
        Arrays.setAll(truths, i -> data.label(i) < 0 ? Ranking.UNLABELLED : classOf[data.label(i)]);
        predictor.forEach(data.rows(), keys.length > 0 || forecasts.length > 0, execution, (scorer, i) -> {
            predictions[i] = Math.min(predictor.decision.of(scorer), classes.size() - 1);
            if (truths[i] >= 0 && truths[i] != predictions[i]) {
                losses[i] = perceptronLoss(scorer, truths[i], predictions[i]);
            }
            if (truths[i] == Ranking.UNLABELLED || keys.length + forecasts.length == 0) {
                return;
            }
            double[] scores = scorer.scratch();
            TrainedModel.writeScores(predictor.unit, scorer, scores, 0);
            double[] probabilities = calibration == null ? null : calibration.probabilities(scores, scores.length);
            for (int c = 0; c < keys.length; c++) {
                keys[c][i] = probabilities == null || keys.length == 1
                        ? Ranking.keyOf(scores[c])
                        : Ranking.keyOfProbability(probabilities[c]);
            }
            if (probabilities != null && truths[i] >= 0) {
                ofTruth[i] = probabilities[truths[i]];
                forecasts[i] = probabilities[forecastClass(predictions[i])];
            }
        });
        rankings = new Ranking[keys.length];
        Workers workers = execution.workers();
        workers.forEach(
                keys.length,
                workers.threadsFor(100.0 * keys.length * data.count()),
                c -> rankings[c] = Ranking.of(keys[c], truths, keys.length == 1 ? 1 : c, keys.length));
        reliability = new Reliability();
        double sum = 0;
        for (int i = 0; i < data.count(); i++) {
            if (truths[i] != Ranking.UNLABELLED) {
                count(truths[i], predictions[i], data.labelNames().get(data.label(i)));
                sum += losses[i];
            }
            if (calibration != null && truths[i] >= 0) {
                reliability.add(ofTruth[i], forecasts[i], forecastClass(predictions[i]) == truths[i]);
            }
        }
        loss = TrainedModel.inUnits(model.unit(), sum);
    }

    private Evaluation(Evaluation first, Evaluation second) {
        rankings = new Ranking[Math.min(first.rankings.length, second.rankings.length)];
        Arrays.setAll(rankings, c -> first.rankings[c].plus(second.rankings[c]));
        calibration = first.calibration;
        reliability = first.reliability.plus(second.reliability);
        classes = first.classes;
        truePositives = sum(first.truePositives, second.truePositives);
        actual = sum(first.actual, second.actual);
        predicted = sum(first.predicted, second.predicted);
        for (Evaluation part : List.of(first, second)) {
            part.confused.forEach((cell, count) -> confused.merge(cell, count, Long::sum));
            respelled.putAll(part.respelled);
            part.unseen.forEach((label, count) -> unseen.merge(label, count, Long::sum));
        }
        loss = first.loss + second.loss;
    }

    /** Returns the class that the calibration curve follows: the second of two, or with more the predicted one. */
    private int forecastClass(int prediction) {
        return classes.size() <= 2 ? 1 : prediction;
    }

    private static double perceptronLoss(Scorer scorer, int label, int prediction) {
        // A calibrated model may predict a class whose score is below the true class's. The loss is then 0.
        return Math.max(
                0,
                scorer.planes() == 1
                        ? (prediction - label) * scorer.definedScore(0)
                        : scorer.definedScore(prediction) - scorer.definedScore(label));
    }

    private void count(int label, int prediction, String name) {
        predicted[prediction]++;
        if (label < 0) {
            unseen.merge(name, 1L, Long::sum);
            return;
        }
        actual[label]++;
        if (label == prediction) {
            truePositives[label]++;
        } else {
            confused.merge(label * classes.size() + prediction, 1L, Long::sum);
        }
    }

    private static long[] sum(long[] first, long[] second) {
        return IntStream.range(0, first.length)
                .mapToLong(c -> first[c] + second[c])
                .toArray();
    }

    /**
     * Returns the combined evaluation of this one's rows and {@code other}'s, for data that comes in batches.
     *
     * @throws IllegalArgumentException if the two have different classes
     */
    public Evaluation plus(Evaluation other) {
        if (!classes.equals(other.classes)) {
            throw new IllegalArgumentException("the two evaluations have different classes");
        }
        return new Evaluation(this, other);
    }

    /** Returns the model's classes. */
    public List<String> classes() {
        return classes;
    }

    /** Returns the number of labelled rows. */
    public long rows() {
        return Arrays.stream(predicted).sum();
    }

    /** Returns the number of rows predicted correctly. */
    public long correct() {
        return Arrays.stream(truePositives).sum();
    }

    /** Returns the fraction of labelled rows predicted correctly, or 0 if there are none. */
    public double accuracy() {
        return fraction(correct(), rows());
    }

    /**
     * Returns the perceptron loss, summed over the misclassified rows. A row adds {@code -y (w·x + b)} with two
     * classes, and otherwise the predicted class's score minus the true class's. It never adds less than 0.
     */
    public double loss() {
        return loss;
    }

    /** Returns how many rows of one class were predicted as another. */
    public long confusion(int actualClass, int predictedClass) {
        return actualClass == predictedClass
                ? truePositives[actualClass]
                : confused.getOrDefault(actualClass * classes.size() + predictedClass, 0L);
    }

    /** Returns the number of rows whose true class is {@code c}. */
    public long support(int c) {
        return actual[c];
    }

    /** Returns the fraction of the rows predicted as class {@code c} that belong to it, or 0 if there are none. */
    public double precision(int c) {
        return fraction(truePositives[c], predicted[c]);
    }

    /** Returns the fraction of the rows of class {@code c} that were predicted correctly, or 0 if there are none. */
    public double recall(int c) {
        return fraction(truePositives[c], actual[c]);
    }

    /** Returns the harmonic mean of precision and recall. */
    public double f1(int c) {
        return fraction(2 * truePositives[c], actual[c] + predicted[c]);
    }

    /** Returns the mean recall over the labels in the data. Each of the {@link #unseenLabels} counts as 0. */
    public double balancedAccuracy() {
        return meanOver(c -> actual[c] > 0, this::recall);
    }

    /**
     * Returns the mean F1 over the labels that are in the data or are predicted. Each of the {@link #unseenLabels}
     * counts as 0.
     */
    public double macroF1() {
        return meanOver(c -> actual[c] + predicted[c] > 0, this::f1);
    }

    /** Averages a metric over the included classes and the unseen labels, for which the metric is 0. */
    private double meanOver(IntPredicate included, IntToDoubleFunction metric) {
        double[] values = IntStream.range(0, classes.size())
                .filter(included)
                .mapToDouble(metric)
                .toArray();
        return Arrays.stream(values).reduce(0, Double::sum) / Math.max(1, values.length + unseen.size());
    }

    /** Returns the area under the ROC curve, if there are two classes and both occur. */
    public OptionalDouble auc() {
        return ifDefined(rankings.length == 1 ? rankings[0].auc() : Double.NaN);
    }

    /** Returns the average precision for the second of two classes, if it occurs. */
    public OptionalDouble averagePrecision() {
        return rankings.length == 1 ? averagePrecision(1) : OptionalDouble.empty();
    }

    /**
     * Returns the average precision of class {@code c} against all others, or empty if the class has no rows. With more
     * than two classes it is also empty unless this evaluation came from {@link Model#evaluateWithCurves}. Rows are
     * then ranked by the class's probability, or by its score if the model is not calibrated.
     */
    public OptionalDouble averagePrecision(int c) {
        return rankings.length == 0
                ? OptionalDouble.empty()
                : ifDefined(ranking(c).averagePrecision());
    }

    private Ranking ranking(int c) {
        if (rankings.length == 0) {
            throw new IllegalStateException("for more than two classes, curves need Model.evaluateWithCurves");
        }
        return rankings.length > 1 ? rankings[c] : Objects.checkIndex(c, 2) == 1 ? rankings[0] : rankings[0].mirrored();
    }

    private double[] thresholds(Ranking ranking, int c) {
        if (calibration == null) {
            return ranking.thresholds(Ranking::scoreOf);
        }
        return ranking.thresholds(key -> rankings.length > 1
                ? Ranking.probabilityOf(key)
                : calibration.probabilities(new double[] {(2 * c - 1) * Ranking.scoreOf(key)}, 1)[c]);
    }

    /**
     * Returns the precision-recall curve of class {@code c} as three parallel arrays: recalls, precisions and
     * thresholds. Each point counts the rows at or above its threshold as positive. The curve is defined only if
     * {@link #averagePrecision(int)} is present.
     *
     * <p>The thresholds descend from infinity, and are probabilities of the class. If the model is not calibrated they
     * are scores, negated for the first of two classes.
     *
     * @throws IllegalStateException if there are more than two classes and this evaluation did not come from
     *     {@link Model#evaluateWithCurves}
     */
    public double[][] precisionRecallCurve(int c) {
        Ranking ranking = ranking(c);
        return new double[][] {ranking.roc()[1], ranking.precisions(), thresholds(ranking, c)};
    }

    /**
     * Returns the ROC curve of class {@code c} as three parallel arrays: false positive rates, true positive rates and
     * thresholds. The thresholds and preconditions are those of {@link #precisionRecallCurve}.
     */
    public double[][] rocCurve(int c) {
        Ranking ranking = ranking(c);
        double[][] rates = ranking.roc();
        return new double[][] {rates[0], rates[1], thresholds(ranking, c)};
    }

    /**
     * A cell of the confusion matrix.
     *
     * @param actual the index of the true class
     * @param predicted the index of the predicted class
     * @param rows the number of rows in the cell
     */
    public record Confusion(int actual, int predicted, long rows) {}

    /** Returns up to {@code limit} non-empty cells off the confusion matrix's diagonal, the largest count first. */
    public List<Confusion> mostConfused(int limit) {
        return confused.entrySet().stream()
                .sorted(Map.Entry.<Integer, Long>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(limit)
                .map(cell ->
                        new Confusion(cell.getKey() / classes.size(), cell.getKey() % classes.size(), cell.getValue()))
                .toList();
    }

    /**
     * Returns the class that a report should focus on. That is the class with a threshold, if one was set and the class
     * has rows. Otherwise it is the rarest class that has rows, and on a tie the one with the higher index.
     */
    public int classOfInterest() {
        if (calibration != null && calibration.threshold() >= 0 && actual[calibration.thresholdClass()] > 0) {
            return calibration.thresholdClass();
        }
        return IntStream.range(0, classes.size())
                .filter(c -> actual[c] > 0)
                .reduce((rarest, c) -> actual[c] <= actual[rarest] ? c : rarest)
                .orElse(0);
    }

    /** Returns the number of rows predicted as a class. */
    public long predictions(int c) {
        return predicted[c];
    }

    /** Returns the mean of {@code -ln p} for the true class, if the model is calibrated. */
    public OptionalDouble logLoss() {
        return ifDefined(reliability.logLoss());
    }

    private static OptionalDouble ifDefined(double value) {
        return Double.isNaN(value) ? OptionalDouble.empty() : OptionalDouble.of(value);
    }

    /** Returns the {@link #rocCurve(int)} of the second class. It is defined only if {@link #auc} is present. */
    public double[][] rocCurve() {
        return rocCurve(1);
    }

    /**
     * Returns the reliability diagram as two parallel arrays: mean predicted probabilities and observed frequencies.
     * Rows are grouped by probability into ten bins of equal width, and each non-empty bin gives one point. The
     * probability is that of the second of two classes, or with more classes that of the predicted one. The arrays are
     * empty if there is no {@link #logLoss}.
     */
    public double[][] calibrationCurve() {
        return reliability.curve();
    }

    /**
     * Returns the number of rows for each label that did not occur in training. Such rows count as wrong, but add
     * nothing to the loss.
     */
    public Map<String, Long> unseenLabels() {
        return Collections.unmodifiableMap(unseen);
    }

    /**
     * Returns the labels that were matched to a training label despite a different spelling, such as another case or a
     * final full stop. Each is mapped to that training label.
     */
    public Map<String, String> respelledLabels() {
        return Collections.unmodifiableMap(respelled);
    }

    private static double fraction(long part, long whole) {
        return whole == 0 ? 0 : (double) part / (double) whole;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "Evaluation[%d of %d right; accuracy %.4f; balanced accuracy %.4f]",
                correct(),
                rows(),
                accuracy(),
                balancedAccuracy());
    }
}
