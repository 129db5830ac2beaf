package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.RowView;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * The mutable state of a linear learner: its current weights, and the sums needed to compute their mean over all
 * visits.
 */
public final class LinearState {
    /** The number that {@link #restart} divides the weights and biases by. */
    public static final int RESTART_DIVISOR = 4;

    public final Weights weights;

    /**
     * {@code Σ (update * visits before it)}, kept for the averaged rule. The sum of a weight {@code w} over {@code t}
     * visits is {@code t * w} minus this, so averaging costs nothing on rows that cause no update.
     */
    public final UpdateSums timeWeightedUpdates;

    /** The rows visited so far. */
    public long visits;

    public LinearState(Weights weights, UpdateSums timeWeightedUpdates, long visits) {
        this.weights = weights;
        this.timeWeightedUpdates = timeWeightedUpdates;
        this.visits = visits;
    }

    public boolean keepsMean() {
        return timeWeightedUpdates.areKept();
    }

    /** Returns a state of the given size with all weights 0, and the same count of visits. */
    public LinearState blank(int planes, int width) {
        return new LinearState(
                new Weights(planes, width), keepsMean() ? new UpdateSums(planes, width) : UpdateSums.NONE, visits);
    }

    /** Returns a state at visit 0 with a copy of {@code weights}, and with zeroed sums if {@code keepsSums}. */
    public static LinearState startingAt(Weights weights, boolean keepsSums) {
        return new LinearState(
                weights.copy(), keepsSums ? new UpdateSums(weights.planes, weights.width) : UpdateSums.NONE, 0);
    }

    public LinearState copy() {
        LinearState copy = blank(weights.planes, weights.width);
        copy.setPlanes(0, this, 0, weights.planes);
        return copy;
    }

    /** Overwrites {@code count} planes, from {@code plane} on, with those of {@code source} from {@code from} on. */
    public void setPlanes(int plane, LinearState source, int from, int count) {
        System.arraycopy(source.weights.bias, from, weights.bias, plane, count);
        if (keepsMean()) {
            System.arraycopy(source.timeWeightedUpdates.bias, from, timeWeightedUpdates.bias, plane, count);
        }
        if (count == weights.planes && count == source.weights.planes) {
            copyValues(0, source, 0, Math.min(weights.size(), source.weights.size()));
            return;
        }
        for (int column = 0; column < weights.width; column++) {
            copyValues(column * weights.planes + plane, source, column * source.weights.planes + from, count);
        }
    }

    private void copyValues(int to, LinearState source, int from, int count) {
        System.arraycopy(source.weights.values, from, weights.values, to, count);
        if (keepsMean()) {
            System.arraycopy(source.timeWeightedUpdates.values, from, timeWeightedUpdates.values, to, count);
        }
    }

    /**
     * Returns a copy with {@code width} columns, in which each column {@code c < count} has moved to {@code target(c)}.
     * The other columns are 0.
     */
    public LinearState withColumns(int width, int count, IntUnaryOperator target) {
        int planes = weights.planes;
        LinearState moved = blank(planes, width);
        System.arraycopy(weights.bias, 0, moved.weights.bias, 0, planes);
        if (keepsMean()) {
            System.arraycopy(timeWeightedUpdates.bias, 0, moved.timeWeightedUpdates.bias, 0, planes);
        }
        for (int column = 0; column < count; column++) {
            moved.copyValues(target.applyAsInt(column) * planes, this, column * planes, planes);
        }
        return moved;
    }

    /**
     * Negates a plane, which swaps its two sides. It computes {@code 0 - w}, because {@code -w} would turn 0 into -0.
     */
    public void negate(int plane) {
        for (int i = plane; i < weights.size(); i += weights.planes) {
            weights.values[i] = 0 - weights.values[i];
            if (keepsMean()) {
                timeWeightedUpdates.values[i] = 0 - timeWeightedUpdates.values[i];
            }
        }
        weights.bias[plane] = 0 - weights.bias[plane];
        if (keepsMean()) {
            timeWeightedUpdates.bias[plane] = 0 - timeWeightedUpdates.bias[plane];
        }
    }

    /**
     * Adjusts for a change in a column's scaling: multiplies its weights by {@code shrink}, and adds the new weight
     * times {@code shift} to each bias, to compensate for the move of the column's centre.
     */
    public void rescale(int column, double shrink, double shift) {
        for (int plane = 0, i = column * weights.planes; plane < weights.planes; plane++, i++) {
            weights.values[i] = (float) (weights.values[i] * shrink) + 0f;
            weights.bias[plane] += weights.values[i] * shift;
            if (keepsMean()) {
                timeWeightedUpdates.values[i] *= shrink;
                timeWeightedUpdates.bias[plane] += timeWeightedUpdates.values[i] * shift;
            }
        }
    }

    /**
     * Caps the weight of the past in the mean: the mean keeps its value, but counts as at most {@code maxVisits}
     * visits. With 0, averaging restarts from the last weights.
     */
    public void capMeanVisits(long maxVisits) {
        if (keepsMean() && visits > maxVisits) {
            double share = (double) maxVisits / (double) visits;
            Arrays.setAll(timeWeightedUpdates.values, i -> timeWeightedUpdates.values[i] * share + 0);
            Arrays.setAll(timeWeightedUpdates.bias, i -> timeWeightedUpdates.bias[i] * share + 0);
            visits = maxVisits;
        }
    }

    /** Writes a row's scores under the last weights, and under their mean if that is kept. */
    public void score(RowView row, double[] last, double[] mean) {
        int planes = weights.planes;
        double[] timeWeighted = timeWeightedUpdates.values;
        System.arraycopy(weights.bias, 0, last, 0, planes);
        Arrays.fill(mean, 0);
        System.arraycopy(timeWeightedUpdates.bias, 0, mean, 0, timeWeightedUpdates.bias.length);
        for (int plane = 0; plane < planes; plane++) {
            double lastSum = last[plane], timeWeightedSum = mean[plane];
            for (int i = 0; i < row.size; i++) {
                int to = row.columns[row.firstColumn + i] * planes + plane;
                double value = row.values[row.firstValue + i];
                lastSum += value * weights.values[to];
                timeWeightedSum += timeWeighted.length == 0 ? 0 : value * timeWeighted[to];
            }
            last[plane] = lastSum;
            mean[plane] = timeWeightedSum;
        }
        for (int plane = 0; plane < planes; plane++) {
            mean[plane] = last[plane] - mean[plane] / (double) Math.max(1, visits);
        }
    }

    /**
     * Restarts the mean, and divides the weights and biases by {@link #RESTART_DIVISOR}. The decision boundaries stay the
     * same, but new updates move them faster.
     */
    public void restart() {
        for (int i = 0; i < weights.size(); i++) {
            weights.values[i] /= RESTART_DIVISOR;
        }
        Arrays.setAll(weights.bias, plane -> weights.bias[plane] / RESTART_DIVISOR);
        capMeanVisits(0);
    }
}
