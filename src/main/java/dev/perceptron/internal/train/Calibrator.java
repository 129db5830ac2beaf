package dev.perceptron.internal.train;

import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Predictor;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Windows;
import dev.perceptron.learn.Calibration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fits a calibration to the scores of rows that the scoring models did not train on. */
public final class Calibrator {
    /** Four models on three quarters of the rows cost three fits. */
    private static final int FOLDS = 4;

    /** So many scores settle a calibration well; of more, the rows are thinned evenly within each class. */
    private static final int MOST_SCORES = 400_000;

    /** With fewer rows, a slope is uncertain by a fifth or more. */
    private static final int ENOUGH_ROWS = 300;

    private final TrainedModel target;

    // Of each row: its scores by a model that did not train on it, and by the target.
    private final double[] scores;
    private final double[] targetScores;
    private final int[] labels;
    private final double[] weights;
    private final int classes;
    private final int[] rowsOfClass;

    private Calibrator(TrainedModel target, int rows, int[] rowsOfClass) {
        this.rowsOfClass = rowsOfClass;
        this.target = target;
        classes = target.spec().classes().size();
        targetScores = new double[rows * classes];
        scores = new double[rows * classes];
        labels = new int[rows];
        weights = new double[rows];
    }

    /** Returns {@code model}, which {@code fit} trained on some examples with its columns, with a calibration. The folds' models take its margin. */
    public static TrainedModel calibrated(TrainedModel model, Fit fit, Examples examples) {
        ModelSpec spec = model.spec();
        CrossValidation folds = new CrossValidation(
                fit.start() == null ? spec.columns() : fit.start().spec().columns(), examples, fit.execution());
        if (folds.rows() < 2 * FOLDS) {
            throw new IllegalArgumentException("`calibrate` needs at least " + 2 * FOLDS + " rows to train on");
        }
        int classes = spec.classes().size();
        Map<String, Integer> rowsByLabel = folds.counts().rowsByLabel();
        int each = Math.min(
                folds.rows() / FOLDS + 1,
                Math.max(500, MOST_SCORES / FOLDS / spec.classes().planes()) + classes);
        Calibrator calibrator =
                new Calibrator(model, each * FOLDS, spec.classes().rows(rowsByLabel));
        Fit part = new Fit(
                spec.settings(),
                fit.start(),
                OptionalDouble.of(spec.margin()),
                fit.observer().deaf(),
                fit.execution());
        folds.run(
                spec.settings(),
                List.of(part),
                settings -> spec.classes(),
                FOLDS,
                CrossValidation.Finish.NONE,
                (trial, fold, judged, heldOut, execution) ->
                        calibrator.score(judged, heldOut, fold * each, each, execution));

        List<Double> own = spec.classes().shares(rowsByLabel);
        List<Double> shares = fit.start() == null ? own : withEarlier(own, folds.rows(), spec.classes(), fit.start());
        // A batch with unusual shares must not move the probabilities of a model that has seen many more rows.
        Arrays.setAll(
                calibrator.weights,
                row -> calibrator.weights[row]
                        * (shares.get(calibrator.labels[row]) / own.get(calibrator.labels[row])));
        LogLossFit.Result found = new LogLossFit(calibrator.scores, calibrator.labels, calibrator.weights, classes)
                .solve(calibrator.targetScores);
        Calibration old =
                Objects.requireNonNullElse(carried(model, fit.start()).calibration(), new Calibration(1, 0, -1));
        return model.with(new Calibration(
                found.slope(),
                classes == 2 ? found.softmax().offsets()[1] : 0,
                Arrays.stream(found.softmax().gains(), 0, classes == 2 ? 0 : classes)
                        .boxed()
                        .toList(),
                Arrays.stream(found.softmax().offsets(), 0, classes == 2 ? 0 : classes)
                        .boxed()
                        .toList(),
                shares,
                old.threshold(),
                old.thresholdClass()));
    }

    /** Returns the shares among so many rows and those of the model that they went on from. A new class keeps its share of the batch, since the earlier rows could not have it. */
    private static List<Double> withEarlier(List<Double> own, int rows, Classes classes, TrainedModel start) {
        List<Double> earlier =
                start.calibration() == null ? List.of() : start.calibration().shares();
        int[] places = classes.placesOf(start.spec().classes());
        double known = Arrays.stream(places).mapToDouble(own::get).sum();
        double pull = 1 - rows / (rows + (double) start.spec().seen().rows());
        List<Double> shares = new ArrayList<>(own);
        for (int c = 0; c < earlier.size(); c++) {
            shares.set(places[c], (1 - pull) * own.get(places[c]) + pull * known * earlier.get(c));
        }
        return shares;
    }

    /** Returns a model with the calibration of the one that it went on from, if that had any. */
    public static TrainedModel carried(TrainedModel model, @Nullable TrainedModel start) {
        return start == null || start.calibration() == null
                ? model
                : model.with(RunningCalibration.extended(
                        start.calibration(),
                        start.spec().classes(),
                        model.spec().classes()));
    }

    /** Returns whether some data can replace a calibration: it has enough rows, enough outside its commonest class, and some of every class. */
    public static boolean suffices(Contents data, Classes classes) {
        if (!(data.windows() instanceof Windows.InMemory memory)) {
            return false;
        }
        int[] classOf = classes.byCode(memory.labelNames()),
                rows = memory.examples().usableRows(),
                counts = new int[classes.size()];
        for (int row : rows) {
            counts[classOf[memory.examples().label(row)]]++;
        }
        IntSummaryStatistics sizes = Arrays.stream(counts).summaryStatistics();
        return rows.length >= ENOUGH_ROWS && rows.length - sizes.getMax() >= ENOUGH_ROWS / 10 && sizes.getMin() > 0;
    }

    /**
     * Puts the scores, classes and weights of up to {@code room} examples at the places from {@code first} on. No class gets more than some number of rows, so a rare
     * one keeps all of its own; the rows that are kept weigh for those that are not.
     */
    private void score(TrainedModel model, Examples all, int first, int room, Execution execution) {
        int[] classOf = model.spec().classes().byCode(all.labelNames()),
                counts = new int[classes],
                passed = new int[classes];
        IntStream.range(0, all.count()).forEach(row -> counts[classOf[all.label(row)]]++);
        int most = mostOfAClass(counts, room);
        Examples kept = Splits.part(
                all,
                IntStream.range(0, all.count())
                        .filter(row -> {
                            int c = classOf[all.label(row)];
                            return (long) passed[c]++ * most % counts[c] < most;
                        })
                        .toArray(),
                execution);
        double[] heldOut = new Predictor(model).scores(kept.rows(), execution),
                trained = new Predictor(target).scores(kept.rows(), execution);
        int planes = model.spec().classes().planes();
        for (int row = 0; row < kept.count(); row++) {
            int c = classOf[kept.label(row)], at = (first + row + 1) * classes - planes;
            labels[first + row] = c;
            weights[first + row] = kept.weight(row) * Math.max(1, (double) counts[c] / most);
            // A model that lacked a class's only row says nothing about that class, so the target's scores stand in.
            System.arraycopy(rowsOfClass[c] == 1 ? trained : heldOut, row * planes, scores, at, planes);
            System.arraycopy(trained, row * planes, targetScores, at, planes);
        }
    }

    /** Returns the highest limit on each count under which they add up to at most {@code room}. */
    private static int mostOfAClass(int[] counts, int room) {
        int[] rising = Arrays.stream(counts).sorted().toArray();
        int left = room, fitted = 0;
        while (fitted < rising.length - 1 && rising[fitted] <= left / (rising.length - fitted)) {
            left -= rising[fitted++];
        }
        return left / (rising.length - fitted);
    }
}
