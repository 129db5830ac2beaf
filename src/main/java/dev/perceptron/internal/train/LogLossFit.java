package dev.perceptron.internal.train;

import dev.perceptron.internal.model.Softmax;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Finds the calibration that gives some scores their least log loss, by Newton's method. Conjugate gradients solve for each step, so that the work grows with
 * the classes and not with their square. A point is the offset of each class, then the slope that they share, and then what each adds to that. Of two classes, the first has the score 0 and the offset 0.
 */
final class LogLossFit {
    private static final int MOST_STEPS = 100;
    private static final int MOST_GRADIENT_STEPS = 30;

    record Result(double slope, Softmax softmax) {}

    private final double[] scores;
    private final int[] labels;
    private final double[] weights;
    private final int classes;

    /**
     * A row's target is its own class with this weight, and the classes' shares with the rest, so that separable scores have a finite slope (after Platt, 1999). Equal parts
     * in place of shares would lift a very rare class above its share on every row.
     */
    private final double trust;

    private final double[] shares;

    /** For each element of a point, the weight of its square in the loss. Such a prior keeps the figures of a class with few rows from running away. */
    private final double[] ridges;

    private final boolean[] isFree;

    /** Takes a score for each row and class. A row of weight 0 does not count. */
    LogLossFit(double[] scores, int[] labels, double[] weights, int classes) {
        this.scores = scores;
        this.labels = labels;
        this.weights = weights;
        this.classes = classes;
        trust = labels.length / (labels.length + 2.0);
        shares = new double[classes];
        double total = Arrays.stream(weights).reduce(0, Double::sum);
        IntStream.range(0, labels.length).forEach(row -> shares[labels[row]] += weights[row] / total);
        ridges = new double[2 * classes + 1];
        isFree = new boolean[ridges.length];
    }

    /**
     * Fits the shared slope and the offsets. Of more than two classes, each then gets a slope of its own, since class weights make the scores of a rare class far
     * noisier than the others. Offsets have a standard normal prior, and gains that prior around 1.
     *
     * @param finalScores the scores of the same rows by the model that is to be calibrated, which trained on them
     */
    Result solve(double[] finalScores) {
        double size = Math.sqrt(dot(scores, scores) / scores.length);
        double meanWeight = Arrays.stream(weights).reduce(0, Double::sum) / labels.length;
        double[] point = new double[ridges.length];
        point[classes] = size > 0 ? 1 / size : 0;
        Arrays.fill(ridges, 0, classes, classes == 2 ? 0 : meanWeight);
        Arrays.fill(isFree, classes == 2 ? 1 : 0, classes + 1, true);
        point = descend(point);
        double slope = point[classes];
        if (classes > 2 && slope > 0) {
            Arrays.fill(ridges, classes + 1, ridges.length, meanWeight / (slope * slope));
            Arrays.fill(isFree, true);
            isFree[classes] = false;
            point = levelled(descend(point), finalScores);
        }
        return new Result(slope, softmax(point));
    }

    /**
     * Moves the offsets by one Newton step, so that the final model's mean probabilities meet the classes' shares: each fit leaves the classes' scores at slightly other
     * levels. The step fades as that model does better on these rows than the others did, since it then knows them by heart.
     */
    private double[] levelled(double[] point, double[] finalScores) {
        Loss heldOut = new Loss(point, scores), trained = new Loss(point, finalScores);
        Arrays.fill(isFree, classes, isFree.length, false);
        System.arraycopy(trained.gradient, 0, heldOut.gradient, 0, classes);
        double likeness = Math.min(1, trained.value / heldOut.value);
        return plus(point, -likeness * likeness, heldOut.newtonStep(false));
    }

    private Softmax softmax(double[] point) {
        return new Softmax(
                Arrays.stream(point, classes + 1, point.length)
                        .map(added -> added == 0 ? 1 : 1 + added / point[classes])
                        .toArray(),
                Arrays.copyOf(point, classes));
    }

    /** Returns the best point. A step that does not lower the loss is halved. */
    private double[] descend(double[] start) {
        Loss at = new Loss(start, scores);
        for (int steps = 0; steps < MOST_STEPS; steps++) {
            double[] step = at.newtonStep(true);
            if (step[classes] > at.point[classes]) {
                // Scores that point the wrong way get a slope of 0, and never a negative one.
                step = at.point[classes] == 0
                        ? at.newtonStep(false)
                        : plus(new double[step.length], at.point[classes] / step[classes], step);
                step[classes] = at.point[classes];
            }
            Loss next = at;
            for (double length = 1; !(next.value < at.value); length /= 2) {
                if (!(length * dot(step, at.gradient) > 1e-7 * at.value)) {
                    return at.point;
                }
                next = new Loss(plus(at.point, -length, step), scores);
            }
            at = next;
        }
        return at.point;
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
            int at = row * classes, likeliest = 0;
            double weight = weights[row], mean = 0, squares = 0, wanted = 0;
            for (int c = 0; c < classes; c++) {
                double probability = probabilities[at + c], score = rowScores[at + c];
                double target = (c == labels[row] ? trust : 0) + (1 - trust) * shares[c];
                mean += probability * score;
                squares += probability * score * score;
                wanted += target * logit(point, at, c);
                gradient[c] += weight * (probability - target);
                gradient[classes] += weight * (probability - target) * score;
                gradient[classes + 1 + c] += weight * (probability - target) * score;
                curvature[c] += weight * probability * (1 - probability);
                curvature[classes + 1 + c] += weight * probability * (1 - probability) * score * score;
                likeliest = probability > probabilities[at + likeliest] ? c : likeliest;
            }
            curvature[classes] += weight * (squares - mean * mean);
            value += weight * (logit(point, at, likeliest) - StrictMath.log(probabilities[at + likeliest]) - wanted);
        }

        /** Solves {@code Hessian * step = gradient}, with the diagonal as the preconditioner. */
        double[] newtonStep(boolean movesSlope) {
            double[] inverses = new double[ridges.length];
            Arrays.setAll(
                    inverses,
                    i -> curvature[i] > 0 && isFree[i] && (i != classes || movesSlope) ? 1 / curvature[i] : 0);
            double[] step = new double[ridges.length], direction = step, residual = gradient;
            double first = dot(residual, product(inverses, residual)), previous = first;
            for (int i = 0; i < MOST_GRADIENT_STEPS; i++) {
                double[] scaled = product(inverses, residual);
                double size = dot(residual, scaled);
                if (!(size > 1e-6 * first)) {
                    break;
                }
                direction = plus(scaled, size / previous, direction);
                double[] bent = timesHessian(direction);
                double length = size / dot(direction, bent);
                if (!(length > 0 && length < Double.POSITIVE_INFINITY)) {
                    break;
                }
                step = plus(step, length, direction);
                residual = plus(residual, -length, bent);
                previous = size;
            }
            return step;
        }

        private double[] timesHessian(double[] direction) {
            double[] out = product(ridges, direction);
            for (int row = 0, at = 0; row < labels.length; row++, at += classes) {
                double mean = 0;
                for (int c = 0; c < classes; c++) {
                    mean += probabilities[at + c] * logit(direction, at, c);
                }
                double bySlope = 0;
                for (int c = 0; c < classes; c++) {
                    double change = weights[row] * probabilities[at + c] * (logit(direction, at, c) - mean);
                    out[c] += change;
                    out[classes + 1 + c] += change * rowScores[at + c];
                    bySlope += change * rowScores[at + c];
                }
                out[classes] += bySlope;
            }
            return out;
        }

        private double logit(double[] point, int at, int c) {
            return (point[classes] + point[classes + 1 + c]) * rowScores[at + c] + point[c];
        }
    }

    private static double dot(double[] one, double[] other) {
        return IntStream.range(0, one.length)
                .mapToDouble(i -> one[i] * other[i])
                .reduce(0, Double::sum);
    }

    private static double[] product(double[] one, double[] other) {
        return IntStream.range(0, one.length)
                .mapToDouble(i -> one[i] * other[i])
                .toArray();
    }

    private static double[] plus(double[] one, double factor, double[] other) {
        return IntStream.range(0, one.length)
                .mapToDouble(i -> one[i] + factor * other[i])
                .toArray();
    }
}
