package dev.perceptron.learn;

/** The kernel function, which replaces the dot product of two scaled rows {@code x} and {@code z}. */
public enum KernelType {
    /** No kernel: the primal form, which stores weights instead of support vectors. */
    NONE,
    /** {@code x·z}, with a bias: the dual form of the plain perceptron. */
    LINEAR,
    /** {@code (gamma x·z + coef0)^degree}. */
    POLY,
    /** {@code exp(-gamma ‖x - z‖²)}. */
    RBF
}
