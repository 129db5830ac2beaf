package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.SparseRows;

/** What training has found, and a model scores rows with. Nothing in it changes any more. */
public sealed interface Learned {
    /** Returns what the sums are multiplied by, besides the rate and the divisor: the rest of a mean's division. */
    double factor();

    /**
     * What the primal form found.
     *
     * @param weights the weights that predict: the last ones, or their mean
     * @param last where training stopped
     */
    record Linear(Weights weights, double factor, LinearState last) implements Learned {}

    /**
     * What the dual form found.
     *
     * @param gamma the kernel's scale, or 0 for the linear kernel
     * @param coefficients for each support vector, its coefficient in each plane
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Dual(double gamma, SparseRows vectors, SparseRows coefficients, double[] bias, double factor)
            implements Learned {}
}
