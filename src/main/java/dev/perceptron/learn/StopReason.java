package dev.perceptron.learn;

/** The reason why training ended. */
public enum StopReason {
    /** An epoch made no mistake, and the model classifies every training row correctly. */
    CONVERGED("converged"),
    /** The maximum number of epochs was reached. */
    EPOCH_LIMIT("epoch limit"),
    /** Validation accuracy stopped improving, or was highest at an earlier epoch. */
    EARLY_STOPPING("early stopping"),
    /** Training has not ended: the model is a snapshot from a listener or an {@link OnlineLearner}. */
    UNFINISHED("unfinished");

    private final String words;

    StopReason(String words) {
        this.words = words;
    }

    /** Returns the reason as reports and model files spell it. */
    @Override
    public String toString() {
        return words;
    }
}
