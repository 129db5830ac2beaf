package dev.perceptron.learn;

import dev.perceptron.rows.Weights;
import java.util.List;

/** Iterative parameter mixing: shards start an epoch from the same weights, and their results are averaged. */
final class Mixing {
    private Mixing() {}

    /** Returns a copy of the weights and biases, with late sums of zero or none. */
    static Weights start(Weights weights, boolean keepsLate) {
        Weights copy = new Weights(weights.planes, weights.width, keepsLate);
        System.arraycopy(weights.values, 0, copy.values, 0, weights.size());
        System.arraycopy(weights.bias, 0, copy.bias, 0, weights.planes);
        return copy;
    }

    /** Adds the other parts' late sums to the first part's, in order, and returns that part. */
    static Weights sumOfLate(List<Weights> parts) {
        Weights total = parts.get(0);
        for (Weights part : parts.subList(1, parts.size())) {
            for (int i = 0; i < total.late.length; i++) {
                total.late[i] += part.late[i];
            }
            for (int plane = 0; plane < total.planes; plane++) {
                total.lateBias[plane] += part.lateBias[plane];
            }
        }
        return total;
    }

    /**
     * Sets {@code weights}, which {@code visits} visits have seen, to the mean of the shards, shard {@code s} having
     * made {@code rows[s]} more. The late sums then account for every visit in every shard.
     */
    static void mix(Weights weights, long visits, List<Weights> shards, int[] rows) {
        Weights own = sumOfLate(shards);
        double[] results = new double[shards.size()];
        for (int i = 0; i < weights.size(); i++) {
            for (int s = 0; s < results.length; s++) {
                results[s] = shards.get(s).values[i];
            }
            float mean = (float) mean(results) + 0f;
            if (weights.keepsLate()) {
                weights.late[i] += own.late[i] + jump(weights.values[i], mean, visits, results, rows);
            }
            weights.values[i] = mean;
        }
        for (int plane = 0; plane < weights.planes; plane++) {
            for (int s = 0; s < results.length; s++) {
                results[s] = shards.get(s).bias[plane];
            }
            double mean = mean(results);
            if (weights.keepsLate()) {
                weights.lateBias[plane] += own.lateBias[plane] + jump(weights.bias[plane], mean, visits, results, rows);
            }
            weights.bias[plane] = mean;
        }
    }

    private static double mean(double[] results) {
        double sum = 0;
        for (double result : results) {
            sum += result;
        }
        return sum / results.length;
    }

    /** The move to the mean, times the visits before it: earlier epochs' from the old value, each shard's from its own. */
    private static double jump(double old, double mean, long visits, double[] results, int[] rows) {
        double late = visits * (mean - old);
        for (int s = 0; s < results.length; s++) {
            late += rows[s] * (mean - results[s]);
        }
        return late;
    }
}
