package dev.perceptron.learn;

import dev.perceptron.internal.model.Predictor;
import dev.perceptron.internal.model.Ranking;
import dev.perceptron.internal.model.Reliability;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.Scorer;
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

/** How a model's predictions compare with labels. Immutable. Classes are numbered as in {@link #classes}. */
public final class Evaluation {
    private final List<String> classes;
    private final long[] right;
    private final long[] actual;
    private final long[] predicted;

    /** The cells of the confusion matrix off its diagonal, of which many classes leave most empty. */
    private final Map<Integer, Long> confused = new HashMap<>();

    private final SortedMap<String, Long> unseen = new TreeMap<>();
    private final SortedMap<String, String> respelled = new TreeMap<>();

    /** That of the second of two classes; else one for each class, or none. */
    private final Ranking[] rankings;

    private final @Nullable Calibration calibration;
    private final Reliability reliability;
    private final long rows;
    private final double loss;

    Evaluation(TrainedModel model, Predictor predictor, Examples data, boolean ranksAll, Execution execution) {
        calibration = model.calibration();
        classes = model.spec().classes().names;
        right = new long[classes.size()];
        actual = new long[classes.size()];
        predicted = new long[classes.size()];
        int[] classOf = model.spec().classes().byCode(data.labelNames());
        for (String label : data.labelNames()) {
            String known = model.spec().classes().match(label);
            if (known != null && !known.equals(label)) {
                respelled.put(label, known);
            }
        }
        int[] guesses = new int[data.count()];
        double[] losses = new double[data.count()];
        Judged[] judged = new Judged[model.calibration() == null ? 0 : data.count()];
        long[][] keys =
                new long[classes.size() == 2 ? 1 : ranksAll && classes.size() > 2 ? classes.size() : 0][data.count()];
        int[] truths = new int[data.count()];
        Arrays.setAll(truths, i -> data.label(i) < 0 ? Ranking.UNLABELLED : classOf[data.label(i)]);
        predictor.forEach(data.rows(), keys.length > 0 || judged.length > 0, execution, (scorer, i) -> {
            guesses[i] = Math.min(predictor.decision.of(scorer), classes.size() - 1);
            if (truths[i] >= 0 && truths[i] != guesses[i]) {
                losses[i] = shortfall(scorer, truths[i], guesses[i]);
            }
            if (truths[i] == Ranking.UNLABELLED || keys.length + judged.length == 0) {
                return;
            }
            double[] scores = scorer.spare();
            TrainedModel.writeScores(predictor.unit, scorer, scores, 0);
            double[] probabilities = calibration == null ? null : calibration.probabilities(scores, scores.length);
            for (int c = 0; c < keys.length; c++) {
                keys[c][i] = probabilities == null || keys.length == 1
                        ? Ranking.keyOf(scores[c])
                        : Ranking.keyOfProbability(probabilities[c]);
            }
            if (probabilities != null && truths[i] >= 0) {
                int claimed = scores.length == 1 ? 1 : guesses[i];
                judged[i] = new Judged(probabilities[truths[i]], probabilities[claimed], claimed == truths[i]);
            }
        });
        rankings = new Ranking[keys.length];
        execution
                .workers()
                .forEach(
                        keys.length,
                        execution.workers().threadsFor(100.0 * keys.length * data.count()),
                        c -> rankings[c] = Ranking.of(keys[c], truths, keys.length == 1 ? 1 : c, keys.length));
        reliability = new Reliability();
        for (Judged row : judged) {
            if (row != null) {
                reliability.add(row.ofOwnClass, row.claim, row.isTrue);
            }
        }
        long counted = 0;
        double sum = 0;
        for (int i = 0; i < data.count(); i++) {
            int code = data.label(i);
            if (code >= 0) {
                count(classOf[code], guesses[i], data.labelNames().get(code));
                sum += losses[i];
                counted++;
            }
        }
        rows = counted;
        loss = TrainedModel.inUnits(model.unit(), sum);
    }

    /** A row's probabilities. The claim is for the second of two classes, or else for the predicted one. */
    private record Judged(double ofOwnClass, double claim, boolean isTrue) {}

    private Evaluation(Evaluation first, Evaluation second) {
        rankings = new Ranking[Math.min(first.rankings.length, second.rankings.length)];
        Arrays.setAll(rankings, c -> first.rankings[c].plus(second.rankings[c]));
        calibration = first.calibration;
        reliability = first.reliability.plus(second.reliability);
        classes = first.classes;
        right = sum(first.right, second.right);
        actual = sum(first.actual, second.actual);
        predicted = sum(first.predicted, second.predicted);
        for (Evaluation part : List.of(first, second)) {
            part.confused.forEach((cell, count) -> confused.merge(cell, count, Long::sum));
            respelled.putAll(part.respelled);
            part.unseen.forEach((label, count) -> unseen.merge(label, count, Long::sum));
        }
        rows = first.rows + second.rows;
        loss = first.loss + second.loss;
    }

    private static double shortfall(Scorer scorer, int label, int guess) {
        // Probabilities may decide against the scores, which then have made no mistake.
        return Math.max(
                0,
                scorer.planes() == 1
                        ? (guess - label) * scorer.definedScore(0)
                        : scorer.definedScore(guess) - scorer.definedScore(label));
    }

    private void count(int label, int guess, String name) {
        predicted[guess]++;
        if (label < 0) {
            unseen.merge(name, 1L, Long::sum);
            return;
        }
        actual[label]++;
        if (label == guess) {
            right[label]++;
        } else {
            confused.merge(label * classes.size() + guess, 1L, Long::sum);
        }
    }

    private static long[] sum(long[] first, long[] second) {
        long[] sum = first.clone();
        for (int i = 0; i < sum.length; i++) {
            sum[i] += second[i];
        }
        return sum;
    }

    /** Returns the evaluation of these rows and another's together, for data that comes in batches. */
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
        return rows;
    }

    /** Returns the number of rows predicted correctly. */
    public long correct() {
        long total = 0;
        for (long count : right) {
            total += count;
        }
        return total;
    }

    /** Returns the share of rows predicted correctly. */
    public double accuracy() {
        return share(correct(), rows);
    }

    /** Returns the sum over the mistakes of {@code -y (w·x + b)}, or of the winning score less the true class's. */
    public double loss() {
        return loss;
    }

    /** Returns how many rows of one class were predicted as another. */
    public long confusion(int actualClass, int predictedClass) {
        return actualClass == predictedClass
                ? right[actualClass]
                : confused.getOrDefault(actualClass * classes.size() + predictedClass, 0L);
    }

    /** Returns the number of rows of a class. */
    public long support(int c) {
        return actual[c];
    }

    /** Returns the share of the rows predicted as a class that belong to it, or 0 if there are none. */
    public double precision(int c) {
        return share(right[c], predicted[c]);
    }

    /** Returns the share of a class's rows that were predicted as it, or 0 if there are none. */
    public double recall(int c) {
        return share(right[c], actual[c]);
    }

    /** Returns the harmonic mean of precision and recall. */
    public double f1(int c) {
        return share(2 * right[c], actual[c] + predicted[c]);
    }

    /** Returns the mean recall of the labels that occur. */
    public double balancedAccuracy() {
        return meanOver(c -> actual[c] > 0, this::recall);
    }

    /** Returns the mean F1 of the labels that occur or are predicted. */
    public double macroF1() {
        return meanOver(c -> actual[c] + predicted[c] > 0, this::f1);
    }

    /** An unseen label counts, with 0. */
    private double meanOver(IntPredicate counts, IntToDoubleFunction measure) {
        double[] values = IntStream.range(0, classes.size())
                .filter(counts)
                .mapToDouble(measure)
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
     * Returns the average precision of a class against all others, if it occurs. More than two classes need {@link Model#evaluateWithCurves}, and their rows are ranked by the class's
     * probability, or without a calibration by its score.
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
        Calibration known = calibration;
        if (known == null) {
            return ranking.thresholds(Ranking::scoreOf);
        }
        return ranking.thresholds(key -> rankings.length > 1
                ? Ranking.probabilityOf(key)
                : known.probabilities(new double[] {(2 * c - 1) * Ranking.scoreOf(key)}, 1)[c]);
    }

    /**
     * Returns three arrays, where a class has an {@link #averagePrecision(int)}: the recall and the precision of the rows that reach each threshold, and those thresholds, which fall
     * from infinity. They are the class's probabilities. Without a calibration they are its scores, and for the first of two classes the negated score.
     */
    public double[][] precisionRecallCurve(int c) {
        Ranking ranking = ranking(c);
        return new double[][] {ranking.roc()[1], ranking.precisions(), thresholds(ranking, c)};
    }

    /** Returns the false and the true positive rates of a class, and their thresholds, as {@link #precisionRecallCurve} does. */
    public double[][] rocCurve(int c) {
        Ranking ranking = ranking(c);
        double[][] rates = ranking.roc();
        return new double[][] {rates[0], rates[1], thresholds(ranking, c)};
    }

    /**
     * A cell of the confusion matrix.
     *
     * @param actual the class of its rows
     * @param predicted the class that they were given
     * @param rows their number
     */
    public record Confusion(int actual, int predicted, long rows) {}

    /** Returns up to {@code most} of the mistakes that were made, the commonest first. */
    public List<Confusion> mostConfused(int most) {
        return confused.entrySet().stream()
                .sorted(Map.Entry.<Integer, Long>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(most)
                .map(cell ->
                        new Confusion(cell.getKey() / classes.size(), cell.getKey() % classes.size(), cell.getValue()))
                .toList();
    }

    /** Returns the class that is most likely of interest: the one with a threshold, or else the one with the fewest rows, if it has any; the later on a tie. */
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

    /** Returns the {@link #rocCurve(int)} of the second class, where there is an {@link #auc}. */
    public double[][] rocCurve() {
        return rocCurve(1);
    }

    /**
     * Returns two arrays, where there is a {@link #logLoss}: for each tenth of the range, the mean probability of the second of two classes, or else of the predicted one; and how often that class was the true one.
     */
    public double[][] calibrationCurve() {
        return reliability.curve();
    }

    /** Returns the rows of each label that training never saw. They count as wrong, and add no loss. */
    public Map<String, Long> unseenLabels() {
        return Collections.unmodifiableMap(unseen);
    }

    /** Returns the labels that differ from one of training only in case or by a final full stop, each with that one. */
    public Map<String, String> respelledLabels() {
        return Collections.unmodifiableMap(respelled);
    }

    private static double share(long part, long whole) {
        return whole == 0 ? 0 : (double) part / (double) whole;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "Evaluation[%d of %d right; accuracy %.4f; balanced accuracy %.4f]",
                correct(),
                rows,
                accuracy(),
                balancedAccuracy());
    }
}
