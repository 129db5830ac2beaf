package dev.perceptron.internal.train;

import dev.perceptron.internal.model.Softmax;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Finds the calibration that minimises the log loss of a set of scores, by Newton's method. Each step is solved by
 * conjugate gradients, so the work is linear in the number of classes rather than quadratic.
 *
 * <p>For k classes, a point is the parameter vector {@code [k offsets, shared slope, k extra slopes]}, and the logit of
 * class c is {@code (shared slope + extra slope[c]) * score[c] + offset[c]}. With two classes, the first has the score
 * 0 and the offset 0.
 */
final class LogLossFit {
    private static final int MAX_NEWTON_STEPS = 100;
    private static final int MAX_CG_STEPS = 30;

    record Result(double slope, Softmax softmax) {}

    private final double[] scores;
    private final int[] labels;
    private final double[] weights;
    private final int classes;

    /**
     * Label smoothing (after Platt, 1999), which keeps the slope finite on separable scores: a row's target is
     * {@code labelWeight * oneHot(label) + (1 - labelWeight) * shares}. Smoothing towards a uniform distribution
     * instead would lift a very rare class above its share on every row.
     */
    private final double labelWeight;

    private final double[] shares;

    /** The L2 penalty on each parameter, which keeps the parameters of a class with few rows from diverging. */
    private final double[] ridges;

    /** Which parameters the current stage of the fit may change. */
    private final boolean[] isFree;

    /** Takes the scores at {@code row * classes + class}. Rows of weight 0 add nothing to the loss. */
    LogLossFit(double[] scores, int[] labels, double[] weights, int classes) {
        this.scores = scores;
        this.labels = labels;
        this.weights = weights;
        this.classes = classes;
        labelWeight = labels.length / (labels.length + 2.0);
        shares = new double[classes];
        double total = Arrays.stream(weights).reduce(0, Double::sum);
        IntStream.range(0, labels.length).forEach(row -> shares[labels[row]] += weights[row] / total);
        ridges = new double[2 * classes + 1];
        isFree = new boolean[ridges.length];
    }

    /**
     * Fits the shared slope and the offsets. With more than two classes it then fits a slope for each, since class
     * weights make the scores of a rare class far noisier than the others. The offsets then have the prior N(0, 1), and
     * the gains N(1, 1).
     *
     * @param finalScores the scores of the same rows from the model being calibrated, which was trained on them
     */
    Result solve(double[] finalScores) {
        double rmsScore = Math.sqrt(dot(scores, scores) / scores.length);
        double meanWeight = Arrays.stream(weights).reduce(0, Double::sum) / labels.length;
        double[] point = new double[ridges.length];
        point[classes] = rmsScore > 0 ? 1 / rmsScore : 0;
        Arrays.fill(ridges, 0, classes, classes == 2 ? 0 : meanWeight);
        Arrays.fill(isFree, classes == 2 ? 1 : 0, classes + 1, true);
        point = minimise(point);
        double slope = point[classes];
        if (classes > 2 && slope > 0) {
            Arrays.fill(ridges, classes + 1, ridges.length, meanWeight / (slope * slope));
            Arrays.fill(isFree, true);
            isFree[classes] = false;
            point = adjustOffsets(minimise(point), finalScores);
        }
        return new Result(slope, softmax(point));
    }

    /**
     * Moves the offsets by one Newton step, so that the final model's mean probabilities match the class shares. This
     * is needed because each fit leaves the classes' scores at slightly different levels. The step is multiplied by
     * {@code min(1, final loss / held-out loss)²}, since a final model that has overfitted these rows says little about
     * new ones.
     */
    private double[] adjustOffsets(double[] point, double[] finalScores) {
        Loss heldOut = new Loss(point, scores), trained = new Loss(point, finalScores);
        Arrays.fill(isFree, classes, isFree.length, false);
        System.arraycopy(trained.gradient, 0, heldOut.gradient, 0, classes);
        double lossRatio = Math.min(1, trained.value / heldOut.value);
        return plus(point, -lossRatio * lossRatio, heldOut.newtonStep(false));
    }

    private Softmax softmax(double[] point) {
        return new Softmax(
                Arrays.stream(point, classes + 1, point.length)
                        .map(added -> added == 0 ? 1 : 1 + added / point[classes])
                        .toArray(),
                Arrays.copyOf(point, classes));
    }

    /** Minimises the loss over the free parameters. Each Newton step is halved until it lowers the loss. */
    private double[] minimise(double[] start) {
        Loss current = new Loss(start, scores);
        for (int steps = 0; steps < MAX_NEWTON_STEPS; steps++) {
            double slope = current.point[classes];
            double[] step = current.newtonStep(true);
            if (step[classes] > slope) {
                // Keep the slope from going negative: shorten the step so that the slope ends at 0.
                step = slope == 0
                        ? current.newtonStep(false)
                        : plus(new double[step.length], slope / step[classes], step);
                step[classes] = slope;
            }
            Loss next = current;
            for (double length = 1; !(next.value < current.value); length /= 2) {
                if (!(length * dot(step, current.gradient) > 1e-7 * current.value)) {
                    return current.point;
                }
                next = new Loss(plus(current.point, -length, step), scores);
            }
            current = next;
        }
        return current.point;
    }

    /** The loss at a point, with its derivatives. */
    private final class Loss {
        final double[] point;
        final double[] rowScores;
        final double[] probabilities = new double[scores.length];
        final double[] gradient = new double[ridges.length];

        /** The diagonal of the Hessian. */
        final double[] curvature = new double[ridges.length];

        double value;

        Loss(double[] point, double[] rowScores) {
            this.rowScores = rowScores;
            this.point = point;
            Softmax softmax = softmax(point);
            for (int row = 0; row < labels.length; row++) {
                softmax.apply(point[classes], rowScores, row * classes, probabilities);
                addRow(row);
            }
            for (int i = 0; i < point.length; i++) {
                value += ridges[i] * point[i] * point[i] / 2;
                gradient[i] += ridges[i] * point[i];
                curvature[i] += ridges[i];
            }
        }

        private void addRow(int row) {
            int base = row * classes, likeliest = 0;
            double weight = weights[row], mean = 0, squares = 0, targetLogit = 0;
            for (int c = 0; c < classes; c++) {
                double probability = probabilities[base + c], score = rowScores[base + c];
                double target = (c == labels[row] ? labelWeight : 0) + (1 - labelWeight) * shares[c];
                mean += probability * score;
                squares += probability * score * score;
                targetLogit += target * logit(point, base, c);
                gradient[c] += weight * (probability - target);
                gradient[classes] += weight * (probability - target) * score;
                gradient[classes + 1 + c] += weight * (probability - target) * score;
                curvature[c] += weight * probability * (1 - probability);
                curvature[classes + 1 + c] += weight * probability * (1 - probability) * score * score;
                likeliest = probability > probabilities[base + likeliest] ? c : likeliest;
            }
            curvature[classes] += weight * (squares - mean * mean);
            value += weight
                    * (logit(point, base, likeliest) - StrictMath.log(probabilities[base + likeliest]) - targetLogit);
        }

        /** Solves {@code Hessian * step = gradient} by conjugate gradients, preconditioned with the diagonal. */
        double[] newtonStep(boolean movesSlope) {
            double[] inverses = new double[ridges.length];
            Arrays.setAll(
                    inverses,
                    i -> curvature[i] > 0 && isFree[i] && (i != classes || movesSlope) ? 1 / curvature[i] : 0);
            double[] step = new double[ridges.length], direction = step, residual = gradient;
            double first = dot(residual, product(inverses, residual)), previous = first;
            for (int i = 0; i < MAX_CG_STEPS; i++) {
                double[] scaled = product(inverses, residual);
                double norm = dot(residual, scaled);
                if (!(norm > 1e-6 * first)) {
                    break;
                }
                direction = plus(scaled, norm / previous, direction);
                double[] hessianProduct = timesHessian(direction);
                double length = norm / dot(direction, hessianProduct);
                if (!(length > 0 && length < Double.POSITIVE_INFINITY)) {
                    break;
                }
                step = plus(step, length, direction);
                residual = plus(residual, -length, hessianProduct);
                previous = norm;
            }
            return step;
        }

        private double[] timesHessian(double[] direction) {
            double[] out = product(ridges, direction);
            for (int row = 0, base = 0; row < labels.length; row++, base += classes) {
                double mean = 0;
                for (int c = 0; c < classes; c++) {
                    mean += probabilities[base + c] * logit(direction, base, c);
                }
                double bySlope = 0;
                for (int c = 0; c < classes; c++) {
                    double change = weights[row] * probabilities[base + c] * (logit(direction, base, c) - mean);
                    out[c] += change;
                    out[classes + 1 + c] += change * rowScores[base + c];
                    bySlope += change * rowScores[base + c];
                }
                out[classes] += bySlope;
            }
            return out;
        }

        private double logit(double[] point, int base, int c) {
            return (point[classes] + point[classes + 1 + c]) * rowScores[base + c] + point[c];
        }
    }

    private static double dot(double[] a, double[] b) {
        return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).reduce(0, Double::sum);
    }

    private static double[] product(double[] a, double[] b) {
        return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).toArray();
    }

    private static double[] plus(double[] a, double factor, double[] b) {
        return IntStream.range(0, a.length)
                .mapToDouble(i -> a[i] + factor * b[i])
                .toArray();
    }
}
