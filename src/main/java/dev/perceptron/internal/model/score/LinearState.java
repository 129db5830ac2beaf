package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.RowView;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** The weights of a linear learner as it goes, and what it takes to know their mean. */
public final class LinearState {
    /** What a restart divides the weights by. */
    public static final int SHORTENING = 4;

    public final Weights weights;

    /**
     * The sum of each change times the visits made before it, kept for the averaged rule. The sum of a weight over
     * {@code t} visits is {@code t w} less this, so the mean costs nothing on rows that change nothing.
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

    /** Returns a state of another size, at the same visit and with all weights 0. */
    public LinearState blank(int planes, int width) {
        return new LinearState(
                new Weights(planes, width), keepsMean() ? new UpdateSums(planes, width) : UpdateSums.NONE, visits);
    }

    /** Returns a copy of some weights to train, with sums that start at zero if it {@code keepsSums}. */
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
            setValues(0, source, 0, Math.min(weights.size(), source.weights.size()));
            return;
        }
        for (int column = 0; column < weights.width; column++) {
            setValues(column * weights.planes + plane, source, column * source.weights.planes + from, count);
        }
    }

    private void setValues(int at, LinearState source, int from, int count) {
        System.arraycopy(source.weights.values, from, weights.values, at, count);
        if (keepsMean()) {
            System.arraycopy(source.timeWeightedUpdates.values, from, timeWeightedUpdates.values, at, count);
        }
    }

    /** Returns a copy of {@code width} columns, in which each of the first {@code count} has moved to its target. */
    public LinearState withColumns(int width, int count, IntUnaryOperator target) {
        int planes = weights.planes;
        LinearState moved = blank(planes, width);
        System.arraycopy(weights.bias, 0, moved.weights.bias, 0, planes);
        System.arraycopy(timeWeightedUpdates.bias, 0, moved.timeWeightedUpdates.bias, 0, keepsMean() ? planes : 0);
        for (int column = 0; column < count; column++) {
            moved.setValues(target.applyAsInt(column) * planes, this, column * planes, planes);
        }
        return moved;
    }

    /** Turns a plane around. Subtracting from 0 leaves no -0 behind. */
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

    /** Multiplies a column's weights by {@code shrink}, and moves the biases to make up for a shift of its centre. */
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

    /** Lets the mean so far count as no more than {@code most} visits. With 0 it starts anew from the last weights. */
    public void shortenMean(long most) {
        if (keepsMean() && visits > most) {
            double share = (double) most / (double) visits;
            Arrays.setAll(timeWeightedUpdates.values, i -> timeWeightedUpdates.values[i] * share + 0);
            Arrays.setAll(timeWeightedUpdates.bias, i -> timeWeightedUpdates.bias[i] * share + 0);
            visits = most;
        }
    }

    /** Writes a row's scores under the last weights, and under their mean if that is kept. */
    public void score(RowView row, double[] last, double[] mean) {
        int planes = weights.planes;
        double[] late = timeWeightedUpdates.values;
        System.arraycopy(weights.bias, 0, last, 0, planes);
        Arrays.fill(mean, 0);
        System.arraycopy(timeWeightedUpdates.bias, 0, mean, 0, timeWeightedUpdates.bias.length);
        for (int plane = 0; plane < planes; plane++) {
            double own = last[plane], sum = mean[plane];
            for (int i = 0; i < row.size; i++) {
                int at = row.columns[row.firstColumn + i] * planes + plane;
                double value = row.values[row.firstValue + i];
                own += value * weights.values[at];
                sum += late.length == 0 ? 0 : value * late[at];
            }
            last[plane] = own;
            mean[plane] = sum;
        }
        for (int plane = 0; plane < planes; plane++) {
            mean[plane] = last[plane] - mean[plane] / (double) Math.max(1, visits);
        }
    }

    /** Starts the mean anew, and shortens the last weights. That leaves the planes where they are, and lets new rows turn them sooner. */
    public void restart() {
        for (int i = 0; i < weights.size(); i++) {
            weights.values[i] /= SHORTENING;
        }
        Arrays.setAll(weights.bias, plane -> weights.bias[plane] / SHORTENING);
        shortenMean(0);
    }
}
