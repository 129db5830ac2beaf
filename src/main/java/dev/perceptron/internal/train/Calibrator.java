package dev.perceptron.internal.train;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Predictor;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Windows;
import dev.perceptron.internal.train.epochs.LabelCounts;
import dev.perceptron.learn.Calibration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fits a model's calibration by cross-validation, so that it rests on scores of rows that were held out. */
public final class Calibrator {
    /** Four models, each trained on three quarters of the rows, cost as much as three full fits. */
    private static final int FOLDS = 4;

    /** The approximate limit on rows × planes. More would barely improve the fit, so larger sets are subsampled. */
    private static final int MAX_SCORES = 400_000;

    /** With fewer rows than this, the fitted slope is uncertain by 20% or more. */
    private static final int MIN_ROWS = 300;

    /** The model that is being calibrated. */
    private final TrainedModel target;

    // At row * classes + class: the score from the fold model that held the row out, and from the target model. With
    // two classes, the first has the score 0.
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

    /**
     * Returns {@code model} with a calibration. {@code fit} must have trained it on {@code examples}, which have the
     * model's columns. The fold models reuse its margin.
     */
    public static TrainedModel calibrated(TrainedModel model, Fit fit, Examples examples) {
        ModelSpec spec = model.spec();
        TrainedModel start = fit.start();
        Columns columns = (start == null ? model : start).spec().columns();
        CrossValidation folds = CrossValidation.ofUsable(columns, examples, fit.execution());
        int rows = folds.examples().count();
        if (rows < 2 * FOLDS) {
            throw new IllegalArgumentException("`calibrate` needs at least " + 2 * FOLDS + " rows to train on");
        }
        Classes classes = spec.classes();
        Map<String, Integer> rowsByLabel = LabelCounts.of(new Windows.InMemory(folds.examples()), fit.execution())
                .rowsByLabel();
        int rowsPerFold =
                Math.min(rows / FOLDS + 1, Math.max(500, MAX_SCORES / FOLDS / classes.planes()) + classes.size());
        Calibrator calibrator = new Calibrator(model, rowsPerFold * FOLDS, classes.rows(rowsByLabel));
        Settings settings = spec.settings();
        folds.run(List.of(settings), FOLDS, classes, settings.get(Setting.SEED), (trial, fold, split, execution) -> {
            Fit foldFit = new Fit(
                    settings,
                    start,
                    OptionalDouble.of(spec.margin()),
                    fit.observer().progressOnly(),
                    execution);
            TrainedModel foldModel = foldFit.run(columns, split.training(), classes);
            calibrator.score(foldModel, split.heldOut(), fold * rowsPerFold, rowsPerFold, execution);
        });
        List<Double> batchShares = classes.shares(rowsByLabel);
        List<Double> shares = start == null ? batchShares : combinedShares(batchShares, rows, classes, start);
        return model.with(calibrator.solve(
                batchShares, shares, withCalibrationOf(model, start).calibration()));
    }

    /** Fits the calibration to the stored scores. It keeps the threshold of {@code old}, if there is one. */
    private Calibration solve(List<Double> batchShares, List<Double> shares, @Nullable Calibration old) {
        // Reweight the rows to the combined class shares, so that a batch with unusual shares does not skew the
        // probabilities of a resumed model that has seen many more rows.
        for (int row = 0; row < weights.length; row++) {
            weights[row] *= shares.get(labels[row]) / batchShares.get(labels[row]);
        }
        LogLossFit.Result fitted = new LogLossFit(scores, labels, weights, classes).solve(targetScores);
        List<Double> gains = Arrays.stream(fitted.softmax().gains()).boxed().toList();
        List<Double> offsets = Arrays.stream(fitted.softmax().offsets()).boxed().toList();
        return new Calibration(
                fitted.slope(),
                classes == 2 ? offsets.get(1) : 0,
                classes == 2 ? List.of() : gains,
                classes == 2 ? List.of() : offsets,
                shares,
                old == null ? -1 : old.threshold(),
                old == null ? 1 : old.thresholdClass());
    }

    /**
     * Returns the class shares of a batch and of the resumed model {@code start}, averaged by their row counts. A new
     * class keeps its share of the batch, since the earlier rows could not contain it.
     */
    private static List<Double> combinedShares(
            List<Double> batchShares, int rows, Classes classes, TrainedModel start) {
        List<Double> earlier =
                start.calibration() == null ? List.of() : start.calibration().shares();
        int[] indices = classes.placesOf(start.spec().classes());
        double oldClassesShare =
                Arrays.stream(indices).mapToDouble(batchShares::get).sum();
        double earlierWeight = 1 - rows / (rows + (double) start.spec().seen().rows());
        List<Double> shares = new ArrayList<>(batchShares);
        for (int c = 0; c < earlier.size(); c++) {
            double fromBatch = (1 - earlierWeight) * batchShares.get(indices[c]);
            shares.set(indices[c], fromBatch + earlierWeight * oldClassesShare * earlier.get(c));
        }
        return shares;
    }

    /** Returns {@code model} with the calibration of {@code start}, extended to any new classes, if it has one. */
    public static TrainedModel withCalibrationOf(TrainedModel model, @Nullable TrainedModel start) {
        return start == null || start.calibration() == null
                ? model
                : model.with(RunningCalibration.extended(
                        start.calibration(),
                        start.spec().classes(),
                        model.spec().classes()));
    }

    /**
     * Returns whether classes of these sizes are enough to replace an existing calibration: at least 300 rows in all,
     * 30 outside the largest class, and one in every class.
     */
    public static boolean hasEnoughRows(IntSummaryStatistics sizes) {
        long rows = sizes.getSum();
        return rows >= MIN_ROWS && rows - sizes.getMax() >= MIN_ROWS / 10 && sizes.getMin() > 0;
    }

    /**
     * Scores up to {@code capacity} of a fold's held-out rows, and stores their scores, classes and weights from row
     * {@code first} on. Classes above a common cap are subsampled evenly, and their rows weighted up to compensate.
     * Rare classes keep all their rows.
     */
    private void score(TrainedModel model, Examples all, int first, int capacity, Execution execution) {
        int[] classOf = model.spec().classes().indicesOf(all.labelNames()),
                counts = new int[classes],
                visited = new int[classes];
        IntStream.range(0, all.count()).forEach(row -> counts[classOf[all.label(row)]]++);
        int cap = classCap(counts, capacity);
        int[] sample = IntStream.range(0, all.count())
                .filter(row -> {
                    int c = classOf[all.label(row)];
                    return (long) visited[c]++ * cap % counts[c] < cap;
                })
                .toArray();
        Examples kept = Splits.part(all, sample, execution);
        double[] heldOut = new Predictor(model).scores(kept.rows(), execution),
                trained = new Predictor(target).scores(kept.rows(), execution);
        int planes = model.spec().classes().planes();
        for (int row = 0; row < kept.count(); row++) {
            int c = classOf[kept.label(row)], offset = (first + row + 1) * classes - planes;
            labels[first + row] = c;
            weights[first + row] = kept.weight(row) * Math.max(1, (double) counts[c] / cap);
            // If this is the only row of its class, the fold model never saw the class. Use the target's scores
            // instead.
            System.arraycopy(rowsOfClass[c] == 1 ? trained : heldOut, row * planes, scores, offset, planes);
            System.arraycopy(trained, row * planes, targetScores, offset, planes);
        }
    }

    /** Returns the largest cap for which {@code Σ min(counts[c], cap) <= capacity}. */
    private static int classCap(int[] counts, int capacity) {
        int[] sorted = Arrays.stream(counts).sorted().toArray();
        int remaining = capacity, fitted = 0;
        while (fitted < sorted.length - 1 && sorted[fitted] <= remaining / (sorted.length - fitted)) {
            remaining -= sorted[fitted++];
        }
        return remaining / (sorted.length - fitted);
    }
}
