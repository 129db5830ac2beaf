package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.SparseRows;

/** The immutable result of training: the parameters that a model scores rows with. */
public sealed interface Learned {
    /**
     * Returns the {@link Mean#factor} that scores must be multiplied by, besides the learning rate and the divisor; 1
     * if the weights are not averaged.
     */
    double factor();

    /**
     * The result of the primal form.
     *
     * @param weights the weights that predict: the last ones, or their mean
     * @param last the state at which training stopped, and from which it can resume
     */
    record Linear(Weights weights, double factor, LinearState last) implements Learned {}

    /**
     * The result of the dual form.
     *
     * @param gamma the kernel's scale, or 0 for the linear kernel
     * @param coefficients for each support vector, its coefficient in each plane
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Dual(double gamma, SparseRows vectors, SparseRows coefficients, double[] bias, double factor)
            implements Learned {}
}
