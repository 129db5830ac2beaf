package dev.perceptron.learn;

/** How mistakes change the model. */
public enum Rule {
    /** Rosenblatt (1958): add each misclassified row to the weights at once. The model is the last weights. */
    CLASSIC,
    /** The same updates; the model is the mean of the weights after every row (Freund and Schapire, 1999). */
    AVERAGED,
    /** One step per epoch, along the mean of all misclassified rows. */
    BATCH
}
