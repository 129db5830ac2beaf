package dev.perceptron.internal.fit;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.predict.Predictor;
import dev.perceptron.internal.predict.TrainedModel;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.train.Classes;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.train.Splits;
import dev.perceptron.learn.Calibration;
import dev.perceptron.learn.Option;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Fits a calibration to the scores of rows that the scoring models did not train on. */
public final class Calibrator {
    /** Four models on three quarters of the rows cost three fits. */
    private static final int FOLDS = 4;

    /** So many scores settle two numbers well; of more, the rows are thinned evenly. */
    private static final int MOST_SCORES = 400_000;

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

    /** Returns {@code model}, which was trained on {@code given} going on from {@code start}, with a calibration. */
    public static TrainedModel calibrated(
            TrainedModel model, @Nullable TrainedModel start, MemoryExamples given, Workers workers) {
        MemoryExamples data = model.spec().matched(given);
        Settings settings = model.spec()
                .settings()
                .with(Option.MARGIN, Double.toString(model.spec().margin()));
        Classes classes = model.spec().classes();
        int[] rows = data.usableRows();
        if (rows.length < 2 * FOLDS) {
            throw new IllegalArgumentException("`calibrate` needs at least " + 2 * FOLDS + " rows");
        }
        int planes = classes.planes();
        int each = Math.min(rows.length / FOLDS + 1, Math.max(500, MOST_SCORES / FOLDS / planes));
        Calibrator fit = new Calibrator(each * FOLDS, planes);
        IntFunction<Splits.Split> splits = Splits.folds(data, rows, classes, FOLDS, settings.seed());
        int[] classOf = classes.byCode(data);
        double bytes = CrossValidation.bytesPerTask(data, List.of(settings), classes);
        CrossValidation.sideBySide(FOLDS, workers.threads(), bytes, workers::report, (inner, fold) -> {
            Settings own = settings.with(Option.THREADS, Integer.toString(inner.threads()));
            Splits.Split split = splits.apply(fold);
            TrainedModel part = new Fit(own, start, Fit.Observer.NONE, null, inner)
                    .run(data, split.training(), classes)
                    .model();
            int[] judged = new int[Math.min(each, split.heldOut().length)];
            Arrays.setAll(judged, i -> split.heldOut()[(int) ((long) i * split.heldOut().length / judged.length)]);
            int first = fold * each;
            new Predictor(part).forEach(data, judged, own, (scorer, i) -> {
                fit.labels[first + i] = classOf[data.labelCode(judged[i])];
                fit.weights[first + i] = data.weight(judged[i]);
                TrainedModel.writeScores(part.unit(), scorer, fit.scores, (first + i) * planes);
            });
        });
        return model.with(fit.solve());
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
