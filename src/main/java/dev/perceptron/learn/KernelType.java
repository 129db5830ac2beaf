package dev.perceptron.learn;

/** What takes the place of the dot product, on scaled rows. */
public enum KernelType {
    /** Nothing: the primal form, which keeps weights and no rows. */
    NONE,
    /** {@code x·z}, with a bias: the dual form of the plain perceptron. */
    LINEAR,
    /** {@code (gamma x·z + coef0)^degree}. */
    POLY,
    /** {@code exp(-gamma ‖x - z‖²)}. */
    RBF
}
