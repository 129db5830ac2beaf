package dev.perceptron.learn;

import dev.perceptron.rows.Weights;

/**
 * One proximal step per epoch on {@code l1 ‖w‖₁ + l2 (‖w‖² + b²) / 2}, for the weights of scaled columns.
 *
 * @param threshold how far a weight moves towards zero, before its column's own scale
 * @param shrink what weights and bias are then multiplied by
 */
record Penalties(double threshold, double shrink, Scaling scaling) {
    /** An online epoch is one step per row, and a batch epoch one in all. */
    static Penalties of(Setup setup, int rows) {
        Options options = setup.options();
        double steps = options.rule() == Rule.BATCH ? 1 : rows;
        return new Penalties(
                options.number(Option.L1) * steps * options.divisor(),
                1 / (1 + options.number(Option.L2) * options.number(Option.RATE) * steps),
                setup.scaling());
    }

    boolean areOn() {
        return threshold > 0 || shrink < 1;
    }

    /** Returns the threshold in a column's own units. */
    double threshold(int column) {
        return threshold * scaling.inverse(column);
    }

    /** Takes the step, after {@code visits} visits. */
    void apply(Weights weights, long visits) {
        for (int i = 0; i < weights.size(); i++) {
            double old = weights.values[i];
            double size = Math.max(0, Math.abs(old) - threshold(i / weights.planes)) * shrink;
            weights.values[i] = (float) Math.copySign(size, old) + 0f; // adding 0 turns -0 into 0
            if (weights.keepsLate()) {
                weights.late[i] += visits * (weights.values[i] - old);
            }
        }
        for (int plane = 0; plane < weights.planes; plane++) {
            double old = weights.bias[plane];
            weights.bias[plane] = old * shrink + 0;
            if (weights.keepsLate()) {
                weights.lateBias[plane] += visits * (weights.bias[plane] - old);
            }
        }
    }
}
