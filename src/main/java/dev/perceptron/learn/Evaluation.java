package dev.perceptron.learn;

import dev.perceptron.internal.predict.Predictor;
import dev.perceptron.internal.predict.TrainedModel;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.score.Scorer;
import dev.perceptron.internal.train.Settings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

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
    private final long rows;
    private final double loss;

    Evaluation(TrainedModel model, Predictor predictor, MemoryExamples data, int[] members, Settings how) {
        classes = model.spec().classes().names;
        right = new long[classes.size()];
        actual = new long[classes.size()];
        predicted = new long[classes.size()];
        int[] classOf = model.spec().classes().byCode(data);
        for (String label : data.labelNames()) {
            String known = model.spec().classes().match(label);
            if (known != null && !known.equals(label)) {
                respelled.put(label, known);
            }
        }
        int[] guesses = new int[members.length];
        double[] losses = new double[members.length];
        predictor.forEach(data, members, how, (scorer, i) -> {
            int code = data.labelCode(members[i]);
            guesses[i] = Math.min(scorer.predict(), classes.size() - 1);
            if (code >= 0 && classOf[code] >= 0 && classOf[code] != guesses[i]) {
                losses[i] = shortfall(scorer, classOf[code], guesses[i]);
            }
        });
        long counted = 0;
        double sum = 0;
        for (int i = 0; i < members.length; i++) {
            int code = data.labelCode(members[i]);
            if (code >= 0) {
                count(classOf[code], guesses[i], data.labelNames().get(code));
                sum += losses[i];
                counted++;
            }
        }
        rows = counted;
        loss = TrainedModel.inUnits(model.unit(), sum);
    }

    private Evaluation(Evaluation first, Evaluation second) {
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
        return scorer.count() == 1
                ? Math.abs(scorer.definedScore(0))
                : scorer.definedScore(guess) - scorer.definedScore(label);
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
}
