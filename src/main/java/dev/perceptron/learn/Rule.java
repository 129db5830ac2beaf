package dev.perceptron.learn;

/** The learning rule, which says how misclassified rows update the weights. */
public enum Rule {
    /** Rosenblatt's rule (1958): each misclassified row updates the weights at once. The model is the final weights. */
    CLASSIC,
    /**
     * The averaged perceptron (Freund and Schapire, 1999). It updates like {@link #CLASSIC}, but the model is the mean
     * of the weights over all steps, with one step per row visited.
     */
    AVERAGED,
    /** Batch gradient descent: one step per epoch, {@code w += rate · Xᵀ(y − sign(Xw)) / n}, over all n rows. */
    BATCH
}
