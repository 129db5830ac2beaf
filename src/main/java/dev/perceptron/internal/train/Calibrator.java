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
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Fits a calibration to the scores of rows that the scoring models did not train on. */
public final class Calibrator {
    /** Four models on three quarters of the rows cost three fits. */
    private static final int FOLDS = 4;

    /** So many scores settle two numbers well; of more, the rows are thinned evenly. */
    private static final int MOST_SCORES = 400_000;

    /** With fewer rows, a slope is uncertain by a fifth or more. */
    private static final int ENOUGH_ROWS = 300;

    private final double[] scores;
    private final int[] labels;
    private final double[] weights;
    private final int planes;

    /** What a row's own class gets in place of certainty, so that separable scores have a finite slope (Platt, 1999). */
    private final double trust;

    private Calibrator(int rows, int planes) {
        this.planes = planes;
        scores = new double[rows * planes];
        labels = new int[rows];
        weights = new double[rows];
        trust = (rows + 1.0) / (rows + 2.0);
    }

    /** Returns {@code model}, which {@code fit} trained on {@code data}, with a calibration. The folds' models take its margin. */
    public static TrainedModel calibrated(TrainedModel model, Fit fit, Contents data) {
        ModelSpec spec = model.spec();
        ModelSpec start = fit.start() == null ? spec : fit.start().spec();
        CrossValidation folds = new CrossValidation(start.columns(), start.matched(data), fit.execution());
        if (folds.rows() < 2 * FOLDS) {
            throw new IllegalArgumentException("`calibrate` needs at least " + 2 * FOLDS + " rows");
        }
        int planes = spec.classes().planes();
        int each = Math.min(folds.rows() / FOLDS + 1, Math.max(500, MOST_SCORES / FOLDS / planes));
        Calibrator calibrator = new Calibrator(each * FOLDS, planes);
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
                (trial, fold, judged, heldOut, execution) -> {
                    int[] thinned = new int[Math.min(each, heldOut.count())];
                    Arrays.setAll(thinned, i -> (int) ((long) i * heldOut.count() / thinned.length));
                    calibrator.score(judged, Splits.part(heldOut, thinned, execution), fold * each, execution);
                });
        Calibration found = calibrator.solve(),
                old = carried(model, fit.start()).calibration();
        return model.with(new Calibration(found.slope(), found.offset(), old == null ? -1 : old.threshold()));
    }

    /** Returns a model with the calibration of the one that it went on from, if that had any. */
    public static TrainedModel carried(TrainedModel model, @Nullable TrainedModel start) {
        return start == null || start.calibration() == null
                ? model
                : model.with(new RunningCalibration(
                                start.calibration(), start.spec().classes().planes())
                        .forPlanes(model.spec().classes().planes()));
    }

    /** Returns whether some data has enough rows, and enough of a second class, to replace a calibration. */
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
        return rows.length >= ENOUGH_ROWS
                && rows.length - Arrays.stream(counts).max().orElse(0) >= ENOUGH_ROWS / 10;
    }

    /** Puts the scores, classes and weights of some examples at the places from {@code first} on. */
    private void score(TrainedModel model, Examples examples, int first, Execution execution) {
        int[] classOf = model.spec().classes().byCode(examples.labelNames());
        new Predictor(model).forEach(examples.rows(), true, execution, (scorer, row) -> {
            labels[first + row] = classOf[examples.label(row)];
            weights[first + row] = examples.weight(row);
            TrainedModel.writeScores(model.unit(), scorer, scores, (first + row) * planes);
        });
    }

    /** The log loss at some calibration, with its first and second derivatives by slope and offset. */
    private static final class Loss {
        double value;
        double bySlope;
        double byOffset;
        double bySlopeTwice;
        double byBoth;
        double byOffsetTwice;
    }

    /** Newton's method; a step that does not lower the loss is halved. */
    private Calibration solve() {
        double size =
                Math.sqrt(Arrays.stream(scores).map(score -> score * score).reduce(0, Double::sum) / scores.length);
        Calibration best = new Calibration(size > 0 ? 1 / size : 0, 0, -1);
        Loss at = loss(best);
        double length = 1;
        for (int step = 0; step < 100 && length > 1e-6; step++) {
            double offsetTwice = planes == 1 ? at.byOffsetTwice : 1;
            double slopeTwice = at.bySlopeTwice > 0 ? at.bySlopeTwice * (1 + 1e-9) : 1;
            double determinant = slopeTwice * offsetTwice - at.byBoth * at.byBoth;
            // Scores that point the wrong way get a slope of 0, and never a negative one.
            double slopeStep =
                    Math.min(best.slope(), (offsetTwice * at.bySlope - at.byBoth * at.byOffset) / determinant);
            double offsetStep = (at.byOffset - at.byBoth * slopeStep) / offsetTwice;
            if (!(slopeStep * at.bySlope + offsetStep * at.byOffset > 1e-6 * at.value)) {
                break;
            }
            Calibration next =
                    new Calibration(best.slope() - length * slopeStep, best.offset() - length * offsetStep, -1);
            Loss there = loss(next);
            if (there.value < at.value) {
                best = next;
                at = there;
                length = 1;
            } else {
                length /= 2;
            }
        }
        return best;
    }

    private Loss loss(Calibration calibration) {
        double[] probabilities = calibration.probabilities(scores, planes);
        int classes = Math.max(2, planes);
        Loss loss = new Loss();
        for (int row = 0; row < labels.length; row++) {
            double expected = 0;
            double squares = 0;
            double wanted = 0;
            int likeliest = 0;
            for (int c = 0; c < classes; c++) {
                double probability = probabilities[row * classes + c];
                expected += probability * score(row, c);
                squares += probability * score(row, c) * score(row, c);
                wanted += target(row, c) * score(row, c);
                likeliest = probability > probabilities[row * classes + likeliest] ? c : likeliest;
            }
            double weight = weights[row];
            loss.value += weight
                    * (calibration.slope() * (score(row, likeliest) - wanted)
                            + calibration.offset() * (likeliest - target(row, 1))
                            - StrictMath.log(probabilities[row * classes + likeliest]));
            loss.bySlope += weight * (expected - wanted);
            loss.bySlopeTwice += weight * (squares - expected * expected);
            if (planes == 1) {
                double spread = probabilities[2 * row] * probabilities[2 * row + 1];
                loss.byOffset += weight * (probabilities[2 * row + 1] - target(row, 1));
                loss.byBoth += weight * spread * scores[row];
                loss.byOffsetTwice += weight * spread;
            }
        }
        return loss;
    }

    /** Of two classes, the first always scores 0. */
    private double score(int row, int c) {
        return planes == 1 ? c * scores[row] : scores[row * planes + c];
    }

    private double target(int row, int c) {
        return c == labels[row] ? trust : (1 - trust) / Math.max(1, planes - 1);
    }
}
